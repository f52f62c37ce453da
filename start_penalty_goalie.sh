#!/bin/sh
# Starts the goalie of the shoot-out before 2023:
#   ./start_penalty_goalie.sh [host [port]] [options of `rabona agent`]
# Opponents need different --team names, or the kicker joins this player's team.
RABONA_NUMBERS=1 exec sh "$(dirname -- "$0")/start.sh" "$@" --penalty-goalie
