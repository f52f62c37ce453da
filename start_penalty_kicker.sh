#!/bin/sh
# Starts the kicker of a penalty shoot-out:  ./start_penalty_kicker.sh [host [port]] [agent options]
RABONA_NUMBERS=9 exec sh "$(dirname -- "$0")/start.sh" "$@"
