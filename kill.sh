#!/bin/sh
# Ends the players that ./start.sh has started, and nothing else.
set -u
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

for file in "$here"/.agents/*; do
    [ -f "$file" ] || continue
    pid=${file##*/}
    # A pid may have gone to another process since.
    if [ -s "$file" ] && [ "$(LC_ALL=C TZ=UTC ps -o lstart= -p "$pid")" = "$(cat "$file")" ]; then
        kill "$pid"
    fi
    rm -f "$file"
done
