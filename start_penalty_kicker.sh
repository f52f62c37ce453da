#!/bin/sh
# Starts the kicker of the shoot-out before 2023:
#   ./start_penalty_kicker.sh [host [port]] [options of `rabona agent`]
# Opponents need different --team names, or the goalie joins this player's team.
RABONA_NUMBERS=9 exec sh "$(dirname -- "$0")/start.sh" "$@"
