#!/usr/bin/env bash
# Makes one gallery from many machines, with GNU parallel.
#
#     shards.sh PROFILES GALLERY SHARDS [PARALLEL-OPTION...]
#     shards.sh /data/profiles.tar.zst gallery 16 --sshlogin host1,host2
#
# Every host needs rekindle, and must see PROFILES at the same path. Each shard sends its part of
# the gallery back as a tar stream, so the hosts share no folder that they write to. If SERIES is
# set, it is the pattern for --series.
set -euo pipefail
profiles=$1 gallery=$2 shards=$3
shift 3

draw_shard() {
    local part status=0
    part=$(mktemp -d)
    rekindle batch "$1" -o "$part" --shard "$2" --merge --jobs 1 --quiet || status=$?
    # Not ".": mktemp makes a private folder, whose mode the gallery would then get.
    tar -C "$part" -cf - graphs records shards
    rm -r "$part"
    # Status 1 means that a profile was bad, which the last run reports.
    [ "$status" -le 1 ]
}
export -f draw_shard

mkdir -p "$gallery"
# The lists of an earlier run may be of another number of shards.
rm -f "$gallery"/shards/*-of-*
seq "$shards" |
    parallel --halt now,fail=1 --env draw_shard --quote "$@" draw_shard "$profiles" "{}/$shards" |
    tar -C "$gallery" --ignore-zeros -xf -
rekindle batch --join --merge -o "$gallery" ${SERIES:+--series "$SERIES"}
