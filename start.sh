#!/bin/sh
# Starts eleven players in the background:  ./start.sh [host [port]] [options of `rabona agent`]
# ./kill.sh ends them. $RABONA names a binary to use in place of this checkout's,
# and $RABONA_NUMBERS the players to start.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

host=127.0.0.1
port=3100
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

if [ -z "${RABONA:-}" ] && [ -x "$here/rabona" ]; then
    RABONA=$here/rabona # a bundle
elif [ -z "${RABONA:-}" ]; then
    target=${CARGO_TARGET_DIR:-$here/target}
    RABONA=$target/release/rabona
    if command -v cargo >/dev/null || [ ! -x "$RABONA" ]; then
        cargo build --release --locked --manifest-path "$here/Cargo.toml" --target-dir "$target"
    fi
fi
for option; do
    case $option in -h | --help) exec "$RABONA" agent --help ;; esac
done

# The agents take turns to join by themselves. A start time tells kill.sh that a pid is still ours.
mkdir -p "$here/.agents"
pids=
started=0
for unum in ${RABONA_NUMBERS:-1 2 3 4 5 6 7 8 9 10 11}; do
    "$RABONA" agent --host "$host" --port "$port" --unum "$unum" "$@" &
    pids="$pids $!"
    started=$((started + 1))
    LC_ALL=C TZ=UTC ps -o lstart= -p "$!" >"$here/.agents/$!" || true
done

# Agents that find no server, or a bad option, have given up within four seconds.
for _ in 1 2 3 4; do
    sleep 1
    playing=0
    for pid in $pids; do
        if kill -0 "$pid" 2>/dev/null; then playing=$((playing + 1)); else rm -f "$here/.agents/$pid"; fi
    done
    [ "$playing" -gt 0 ] || break
done
if [ "$playing" -lt "$started" ]; then
    echo "only $playing of $started players are running" >&2
    exit 1
fi
