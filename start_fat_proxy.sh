#!/bin/sh
# Starts eleven players on magmaFatProxy:  ./start_fat_proxy.sh [host [port]] [agent options]
# The port is the proxy's, and is 3100 unless given.
exec sh "$(dirname -- "$0")/start.sh" "$@" --fat-proxy
