# shellcheck shell=bash
# The steps of .ci/run that build for other systems, and with other libraries.

# Makes a folder of conda-forge's packages, unless it is there. Fails if micromamba is not installed.
conda_environment() {
    local folder=$1
    shift
    [ -d "$folder/conda-meta" ] && return
    if ! command -v micromamba >/dev/null; then
        echo "Skipped: $1 comes from conda-forge, and micromamba is not installed."
        return 1
    fi
    micromamba create -q -y -p "$folder" -c conda-forge "$@" || exit
}

newest_libraries() {
    conda_environment "$PWD/build-conda/newest" libxml2-devel cairo libarchive pcre2 protobuf-c xxhash \
        yajl zlib zstd elfutils cmocka expat xorg-xorgproto liblzma-devel bzip2 pkg-config gcc
}

# The newest compiler and libraries, and so also a build without libiberty, which conda-forge lacks.
step_newest() {
    newest_libraries || return 0
    local prefix=$PWD/build-conda/newest
    PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig \
        checked_build build-newest -DCMAKE_C_COMPILER="$prefix/bin/gcc" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DREKINDLE_LIBIBERTY=OFF
    run_unit_tests build-newest
    REKINDLE_BUILD=build-newest node --test --test-reporter dot tests/cli/{golden,program}.test.js
}

# Compiles, but cannot link or run. It borrows the headers of the libraries, which suit any system.
compile_for() {
    local target=$1 left_out=$2 out=build-cross/$1 headers=build-conda/newest/include
    shift 2
    mkdir -p "$out/include"
    # conda-forge's iconv.h and glibc's own headers must not hide the target's.
    ln -sfr $headers/{archive*.h,protobuf-c,pcre2.h,xxhash.h,yajl,z*.h,libelf.h,gelf.h,dwarf.h,elfutils} \
        $headers/cairo/* $headers/libxml2/libxml /usr/include/libiberty "$out/include"
    # shellcheck disable=SC2016 # The inner shell expands these.
    files 'src/*.c' ":!$left_out" | OUT=$out ZIG_GLOBAL_CACHE_DIR=$PWD/build-cross/cache xargs -0 -I{} -P "$(cores)" \
        sh -c 'exec "$@" -c "$0" -o "$OUT/$(echo "$0" | tr / -).o"' {} \
        build-conda/zig/bin/zig cc -target "$target" -std=c11 -O0 -g0 -fno-sanitize=all -Wall -Wextra -Werror \
        -D_GNU_SOURCE -DREKINDLE_VERSION='"0"' -DHAVE_ZSTD=1 -Isrc -Iinclude \
        -isystem build/generated -isystem "$out/include" "$@"
}

step_cross() {
    newest_libraries && conda_environment "$PWD/build-conda/zig" zig || return 0
    compile_for aarch64-macos '*/elfutils/*' -DHAVE_ELFUTILS=0 -DHAVE_LIBIBERTY=0
    compile_for x86_64-linux-musl '*/elf/absent.c' -DHAVE_ELFUTILS=1 -DHAVE_LIBIBERTY=1
}

# Unpacks Debian's arm64 libraries into a folder, with an apt state of its own.
arm64_root() {
    local root=$1 package
    [ -d "$root/usr" ] && return
    mkdir -p "$root"/apt/{lists,archives}/partial
    touch "$root/apt/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o APT::Sandbox::User="$(id -un)" -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status"
        -o Dir::Cache="$root/apt")
    # A source that has nothing for arm64 may fail, and if it matters the download does too.
    "${apt[@]}" update || true
    # shellcheck disable=SC2046 # The packages are several words.
    "${apt[@]}" install -y --download-only --no-install-recommends libcmocka-dev \
        "libgcc-$(gcc -dumpversion)-dev" $(grep '^build' .ci/packages | grep -o 'z\?lib[^ ]*-dev')
    for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
    # Links such as libm.so name absolute paths, which must stay inside the folder.
    find "$root" -lname '/*' -printf '%l\0%p\0' | while read -r -d '' target && read -r -d '' link; do
        ln -sfnr "$root$target" "$link"
    done
}

step_arm64() {
    local root=$PWD/build-arm64/root
    arm64_root "$root"
    PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig \
        checked_build build-arm64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_SYSROOT="$root" \
        -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
        -DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-fuse-ld=lld -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;$root"
    run_unit_tests build-arm64
}

# A build without the optional libraries must work, and say what it lacks.
step_minimal() {
    checked_build build-minimal -DCMAKE_BUILD_TYPE=None -DREKINDLE_{ELFUTILS,ZSTD,LIBIBERTY}=OFF
    run_unit_tests build-minimal
}
