# shellcheck shell=bash
# Functions that the set-up scripts share. Source it with the top of the tree as the current folder.

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Node.js and Chromium often come from elsewhere than apt.
is_installed() {
    case $1 in
    nodejs) command -v node ;;
    npm) command -v npm ;;
    chromium) [ -n "${CHROMIUM:-}" ] || command -v chromium chromium-browser google-chrome ;;
    *) dpkg-query -W -f '${Status}' "$1" 2>&1 | grep 'ok installed' ;;
    esac >/dev/null
}

# Installs what is missing of the packages for some purposes, such as "build test".
install_packages() {
    local purpose names name wanted=() missing=()
    while read -r purpose names; do
        if [[ " $* " == *" $purpose "* ]]; then
            for name in $names; do wanted+=("$name"); done
        fi
    done <.ci/packages
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt. It needs its equivalents of: ${wanted[*]}" >&2
        return
    fi
    for name in "${wanted[@]}"; do
        is_installed "$name" || missing+=("$name")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        echo "Installing ${missing[*]}"
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

install_node_modules() {
    if [ ! tests/node_modules/.package-lock.json -nt tests/package-lock.json ]; then
        npm --prefix tests ci --no-audit --no-fund --loglevel error
    fi
}

cores() {
    getconf _NPROCESSORS_ONLN
}

# Configures and builds in a folder. The other arguments are CMake's.
build_in() {
    local folder=$1
    shift
    cmake -S . -B "$folder" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF "$@" >/dev/null
    cmake --build "$folder" --parallel "$(cores)"
}
