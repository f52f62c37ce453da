#!/bin/sh
# Ends the players that ./start.sh has started, and nothing else.
set -u
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

# As in start.sh.
start_time() {
    if [ -d /proc/self ]; then
        { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
        # shellcheck disable=SC2086 # The fields after the command's name are split on purpose.
        set -- ${stat##*) }
        echo "${20}"
    else
        LC_ALL=C TZ=UTC ps -o lstart= -p "$1"
    fi
}

status=0
for file in "$here"/.agents/*; do
    [ -f "$file" ] || continue
    pid=${file##*/}
    read -r recorded <"$file"
    read -r current <<END
$(start_time "$pid")
END
    if [ -z "$recorded" ] || [ -z "$current" ]; then
        if kill -0 "$pid" 2>/dev/null; then
            echo "cannot tell whether process $pid is a player, so it is left running" >&2
            status=1
            continue
        fi
    elif [ "$recorded" = "$current" ] && ! kill "$pid"; then
        status=1
        continue
    fi
    rm -f "$file"
done
exit $status
