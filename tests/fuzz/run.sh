#!/usr/bin/env bash
# Fuzzes under ASan and UBSan, from the project's own files.
#
#     tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# A find is saved in tests/fuzz/finds/, where the unit tests replay it through every target.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/setup.sh

seconds=${1:-120}
targets=("${@:2}")
if [ ${#targets[@]} -eq 0 ]; then
    mapfile -t targets < <(ls golden/formats)
    targets+=(detect embedded palette nameattr color-map)
fi
cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
    -DREKINDLE_TESTS=ON -DREKINDLE_FUZZ=ON -DREKINDLE_SANITIZE=address,undefined >/dev/null
cmake --build build-fuzz --target fuzz --parallel "$(cores)" >/dev/null

add_seeds() {
    local corpus=$2 svg
    case $1 in
    detect) find golden/formats -type f ! -name '*.expected' -exec cp --backup=numbered -t "$corpus" {} + ;;
    palette) cp palettes/* "$corpus" ;;
    nameattr) cp golden/inputs/*.attr "$corpus" ;;
    color-map) echo 'main->rgb(1,2,3)' >"$corpus/seed" ;;
    embedded)
        for svg in golden/formats/rekindle/*.svg; do
            sed -n 's/.*class="rekindle-data">\(.*\)<.*/\1/p' "$svg" | base64 -d | gunzip >"$corpus/${svg##*/}"
        done
        ;;
    *) find "golden/formats/$1" -type f ! -name '*.expected' -exec cp --backup=numbered -t "$corpus" {} + ;;
    esac
}

status=0
for target in "${targets[@]}"; do
    corpus=build-fuzz/corpus/$target
    mkdir -p "$corpus"
    add_seeds "$target" "$corpus"
    FUZZ_TARGET=$target build-fuzz/fuzz "$corpus" -max_total_time="$seconds" -timeout=10 -max_len=8192 \
        -artifact_prefix="tests/fuzz/finds/$target-" 2>"$corpus.log" || status=1
    echo "$target: $(grep -E '^(Done|SUMMARY)' "$corpus.log" | head -n 1)"
done
exit $status
