#!/usr/bin/env bash
# Measures rekindle beside its peers, in one run. docs/performance.md explains it.
#
#     tests/bench/run.sh [jobs|small|pipes|scaling|browser|batch]...
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/setup.sh

install_packages build test
install_node_modules
build_in build
exec node tests/bench/bench.js "$@"
