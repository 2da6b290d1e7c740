#!/usr/bin/env bash
# Fails if the files of a folder call each other in a circle. It reads their object files.
#
#     .ci/call-cycles.sh OBJECT_FOLDER...
set -euo pipefail

for folder in "$@"; do
    # Each line of nm is "FILE: SYMBOL TYPE ...". Each line for tsort is "CALLER CALLEE".
    find "$folder" -name '*.o' -exec nm -A -P -g {} + | awk '
        $3 == "U" { users[$2] = users[$2] " " $1 }
        $3 == "T" { home[$2] = $1 }
        END {
            for (symbol in home)
                for (i = split(users[symbol], files); i > 0; i--)
                    print files[i], home[symbol]
        }' | tsort >/dev/null
done
