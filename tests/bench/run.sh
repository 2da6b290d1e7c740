#!/usr/bin/env bash
# Measures rekindle beside its peers, in one run. docs/performance.md explains it.
#
#     tests/bench/run.sh [jobs|small|pipes|scaling|browser|batch]...
#     tests/bench/run.sh perf_data|jfr|pprof|trends|gate|repair [ARG...]
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/setup.sh

install_packages build test
install_node_modules
build_in build
if [ $# -gt 0 ] && [ "$1" != browser ] && [ -f "tests/bench/$1.js" ]; then
    exec node "tests/bench/$1.js" "${@:2}"
fi
exec node tests/bench/bench.js "$@"
