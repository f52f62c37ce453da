#!/bin/sh
# Makes the learned skills of one robot type, starting from another type's.
#
#   training/recipe.sh 2 motions/type0 my-motions
#   training/recipe.sh t1 - my-motions    # the T1's, from nothing
#
# Further arguments go to every `rabona train`. Run it again to go on after a stop.
set -eu
if [ $# -lt 3 ]; then
    echo "usage: $0 TYPE FOLDER_TO_START_FROM OUT [FLAG...]" >&2
    exit 2
fi
type=$1 start=$2 out=$3
shift 3
tasks=$(dirname "$0")
rabona=${RABONA:-rabona}
# The stages' logs and checkpoints stand beside the motions, whose folder must hold nothing else.
stages=$out-stages
folder=type$type
[ "$type" = t1 ] && folder=t1
mkdir -p "$out/$folder"

# Each stage plays among the results so far. It starts from the result that it names, or else
# from its skill's last, or else from the other type's. A stage may be worse until later ones have run.
number=0
list=$tasks/stages.txt
[ "$type" = t1 ] && list=$tasks/t1/stages.txt
while read -r skill updates task base; do
    [ -z "$skill" ] && continue
    number=$((number + 1))
    run=$stages/$folder-$number-$skill
    result=$folder/$(echo "$skill" | tr - _).safetensors
    [ -e "$run/done" ] && continue
    from=
    [ "$start" != - ] && from=$start/$skill.safetensors
    [ -e "$out/$result" ] && from=$out/$result
    [ -n "$base" ] && from=$out/$folder/$base.safetensors
    motions=
    [ $number -gt 1 ] && motions=$out
    "$rabona" train "$skill" --type "$type" --updates "$updates" --task "$tasks/$task" \
        ${from:+--from "$from"} ${motions:+--motions "$motions"} --out "$run" --resume --keep-worse --seed $number "$@"
    cp "$run/$result" "$out/$result"
    touch "$run/done"
done <<STAGES
$(cat "$list")
$([ -e "$start/goalkeeping.safetensors" ] && echo goalkeeping 150 goalkeeping.toml)
STAGES
