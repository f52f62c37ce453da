#!/bin/sh
# Starts a full team in the background:  ./start.sh [host [port]] [options of `rabona agent`]
# It returns once all have joined, and ./kill.sh ends them. Opponents need different --team names.
#   $RABONA               a binary to use in place of this checkout's; a bundle always uses its own
#   $RABONA_NUMBERS       the players to start
#   $RABONA_JOIN_TIMEOUT  how many seconds to wait for each player to join
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

timeout=${RABONA_JOIN_TIMEOUT:-40}
case $timeout in *[!0-9]* | 0*)
    echo "RABONA_JOIN_TIMEOUT must be a whole number of seconds above zero" >&2
    exit 2
    ;;
esac

host=127.0.0.1
port=
case ${1:--} in -*) ;; *)
    host=$1
    shift
    case ${1:--} in -*) ;; *)
        port=$1
        shift
        ;;
    esac
    ;;
esac

if [ -f "$here/rabona" ] && [ -f "$here/bin/team" ]; then
    [ -z "${RABONA:-}" ] || echo "a bundle plays its own team, so RABONA is not used" >&2
    RABONA=$here/rabona
elif [ -z "${RABONA:-}" ] && [ -f "$here/rabona" ] && [ -x "$here/rabona" ]; then
    RABONA=$here/rabona
elif [ -z "${RABONA:-}" ]; then
    target=${CARGO_TARGET_DIR:-$here/target}
    RABONA=$target/release/rabona
    if command -v cargo >/dev/null || [ ! -x "$RABONA" ]; then
        cargo build --release --locked --manifest-path "$here/Cargo.toml" --target-dir "$target"
    fi
fi
for option; do
    case $option in
    --unum | --unum=* | --joined-file | --joined-file=*)
        echo "this script gives each player its ${option%%=*}; RABONA_NUMBERS says which start" >&2
        exit 2
        ;;
    -h | --help)
        echo "Usage: SCRIPT [HOST [PORT]] [OPTIONS]. Opponents need different --team names."
        echo "The options go to each player, which is one \`rabona agent\`:"
        echo
        exec "$RABONA" agent --help
        ;;
    esac
done

# The size of a team follows its robot, which the options or a team file choose.
numbers=${RABONA_NUMBERS:-$("$RABONA" agent --list-numbers "$@")}

# With its start time, kill.sh can tell a player from a later process that has the same pid.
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

# The agents take turns to join by themselves, and each creates a file once it has.
joined_file=$here/.agents/.joined-$$
mkdir -p "$here/.agents"
rm -f "$joined_file"-*
trap 'rm -f "$joined_file"-*' EXIT
players=
started=0
for unum in $numbers; do
    started=$((started + 1))
    "$RABONA" agent --host "$host" ${port:+--port "$port"} --unum "$unum" --joined-file "$joined_file-$started" "$@" &
    players="$players $started:$!"
    start_time "$!" >"$here/.agents/$!" || true
done

# Waits in tenths of a second. They are counted, so time in which we were stopped is not.
most_joined=0
waited=0
while :; do
    joined=0
    joining=
    for player in $players; do
        pid=${player#*:}
        if [ -e "$joined_file-${player%:*}" ]; then
            joined=$((joined + 1))
        elif kill -0 "$pid" 2>/dev/null; then
            joining="$joining $pid"
        else
            rm -f "$here/.agents/$pid"
        fi
    done
    [ -n "$joining" ] || break
    [ "$joined" -eq "$most_joined" ] || waited=0
    most_joined=$joined
    if [ "$waited" -ge $((10 * timeout)) ]; then
        echo "the server at $host${port:+:$port} has let no player join for $timeout s (RABONA_JOIN_TIMEOUT)" >&2
        for pid in $joining; do
            kill "$pid" 2>/dev/null || true
            rm -f "$here/.agents/$pid"
        done
        break
    fi
    sleep 0.1
    waited=$((waited + 1))
done
if [ "$joined" -lt "$started" ]; then
    echo "only $joined of $started players have joined" >&2
    exit 1
fi
