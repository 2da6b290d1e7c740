#!/usr/bin/env bash
# Installs what is missing, builds, and draws a real truncated profile before and after repair.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/setup.sh

install_packages build
echo "Building"
build_in build

profile=examples/profiles/clang.perf.txt.gz
for format in svg png; do
    build/rekindle $profile --repair=off --title "clang++, as perf recorded it" -o build/before.$format
    build/rekindle $profile --title "clang++, repaired" -o build/after.$format
done
echo "Open build/before.svg and build/after.svg in a browser, or look at the PNG files beside them."
