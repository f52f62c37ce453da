#!/bin/sh
# Starts the keeper and the kicker of the shoot-out that the league has played since 2023:
#   ./start_penalty.sh [host [port]] [options of `rabona agent`]
# Opponents need different --team names.
RABONA_NUMBERS="1 11" exec sh "$(dirname -- "$0")/start.sh" "$@" --penalty-shootout
