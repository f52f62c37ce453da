#!/bin/sh
# Starts the goalie of a penalty shoot-out:  ./start_penalty_goalie.sh [host [port]] [agent options]
RABONA_NUMBERS=1 exec sh "$(dirname -- "$0")/start.sh" "$@" --penalty-goalie
