#!/usr/bin/env bash
# Seeds the fuzzer and runs each target for so long.   run.sh BUILD FUZZ_BUILD SECONDS [TARGET]...
# With 0 seconds it makes a short run from a fixed seed. Longer ones keep what they learn
# in FUZZ_BUILD/corpus/TARGET, where more seeds may be put. Faults land in FUZZ_BUILD/faults, and
# `FUZZ_BUILD/fleck_fuzz --target=TARGET FAULT` shows one again.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
fuzz=$(cd "$2" && pwd)
seconds=$3
all=(json material expression pack bank snapshot pex plist gdx pixi godot unity)
targets=("${@:4}")
((${#targets[@]})) || targets=("${all[@]}")
mkdir -p "$fuzz/faults"
# An importer's input is laid out as files for each run, which is much faster in memory.
work=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir "${all[@]}" fixtures

# bundle FILE: the file, and then the small ones around it, as bundle.c reads them.
bundle() (
  cd "$(dirname "$1")"
  cat "${1##*/}"
  find . -type f -size -9k ! -name "*.${1##*.}" | sort | while read -r path; do
    printf '\n--FILE %s\n' "${path#./}"
    cat "$path"
  done
)

# The seeds are the project's effects, and the files that the readers' tests leave behind.
FLECK_KEEP_SCRATCH=$PWD/fixtures ctest --test-dir "$build" --quiet \
  --tests-regex '^(import_(designer|gdx|pixi|godot|unity)|file_(json|saving|assets))$'
find fixtures -type f -size -64k | while read -r path; do
  case $path in
  *.pex | *.plist) formats=${path##*.} ;;
  *.p) formats=gdx ;;
  *.json) formats='json material pixi' ;;
  *.tscn) formats=godot ;;
  *.prefab) formats=unity ;;
  *) continue ;;
  esac
  name=$(bundle "$path" | cksum | tr ' ' -)
  for format in $formats; do
    if [[ $format =~ json|material ]]; then cat "$path"; else bundle "$path"; fi >"$format/$name"
  done
done
for path in "$root"/{effects,examples/{flame,bubbles},tests/cross/scenes}/*.fleck.json; do
  cp --backup=numbered "$path" json
  "$build/fleck" pack "$path" -o "pack/$(cksum <"$path" | tr ' ' -)" >/dev/null 2>&1
done
echo '{"texture": "builtin:ring", "mask": "builtin:noise", "uv_scroll": [1, 0], "soft": 1}' >material/all
grep -oP '"expr": "\K[^"]*' "$root/tests/cross/scenes/composed.fleck.json" |
  sed s/phase/mass/g | split -l1 - expression/
"$fuzz/fleck_fuzz" --prepare

# An importer's words are the strings in its source.
words() {
  (cd "$root/src/import" && grep -ohE '"[A-Za-z_][A-Za-z_0-9.:/ ]{2,40}"' "$1"/*.c | sort -u)
}

run() {
  local target=$1 options
  case $target in
  pex | plist) words designer ;;
  gdx | pixi | godot | unity) words "$target" ;;
  *) sort -u fields.dictionary ;;
  esac >"$target.dictionary"
  test -n "$(ls "$target")" || { echo "$target: there are no seeds" && return 1; }
  if ((seconds)); then
    mkdir -p "$fuzz/corpus/$target"
    options=("-max_total_time=$seconds" "$fuzz/corpus/$target")
  else
    options=(-seed=1 -runs=80 -reload=0)
  fi
  local TIMEFORMAT='%0R s, %0U s of them on a processor'
  if { time "$fuzz/fleck_fuzz" "--target=$target" "-dict=$target.dictionary" -timeout=60 \
    "-artifact_prefix=$fuzz/faults/$target-" "${options[@]}" "$target"; } >"$fuzz/$target.log" 2>&1; then
    echo "$target: $(grep -o '^Done [0-9]* runs' "$fuzz/$target.log") in $(tail -1 "$fuzz/$target.log")"
  else
    grep -v '^#[0-9]*\s' "$fuzz/$target.log" | tail -60
    return 1
  fi
}

# No more at a time than there are processors, so that each has its seconds to itself.
for target in "${targets[@]}"; do
  while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n || true; done
  { run "$target" || touch failed; } &
done
wait
test ! -e failed
