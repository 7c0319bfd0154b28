# shellcheck shell=sh
# What the tests of ADIOS2 share. $prefix is the installation under test.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/../files/lib.sh"
have sanitizer && skip_all "these libraries have no sanitizer"

sources_here=$IOT_SRC/tests/adios2/programs
prefix=

need_adios2() {
    [ -n "${IOT_ADIOS2_PREFIXES-}" ] || skip_all "needs IOT_ADIOS2_PREFIXES"
}

# use PREFIX sets $prefix, $version, and $cxx, which is the name of its C++ library.
# shellcheck disable=SC2034
use() {
    prefix=$1
    version=$(basename "$(readlink -f "$prefix/lib/libadios2_core.so")" | sed 's/.*[.]so[.]//')
    cxx=adios2_cxx
    [ -f "$prefix/lib/lib$cxx.so" ] || cxx=adios2_cxx11
}

# build COMPILER SOURCE FLAG... makes ./program, or ends the test.
build() {
    build_compiler=$1 build_source=$2
    shift 2
    $build_compiler -o program "$sources_here/$build_source" "-I$prefix/include" "$@" \
        "-L$prefix/lib" "-Wl,-rpath,$prefix/lib" -pthread >&2 && return
    fail "$build_source compiles with ADIOS2 $version"
    done_testing
    exit
}

# slowly COMMAND... runs a command or function on the file system of programs/disk.c.
slowly() {
    [ -f disk.so ] || $IOT_CC -D_GNU_SOURCE -shared -fPIC -o disk.so "$sources_here/disk.c" -ldl
    export LD_PRELOAD="$PWD/disk.so"
    "$@"
    unset LD_PRELOAD
}

# variables PHASE prints the names that have bytes in that phase, and those, on one line.
variables() {
    moved "$1" | xargs
}

# figures KEY... prints figures of the report, from the summary and then from the traces alone.
figures() {
    mkdir -p traces && rm -f traces/* && cp "$latest"/trace.* traces
    for figures_input in "$latest" traces; do
        for figures_key; do
            figure "$figures_key" "$figures_input"
        done | xargs
    done | uniq
}
