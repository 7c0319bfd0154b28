# shellcheck shell=sh
# What the tests of netCDF and PnetCDF share.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/../files/lib.sh"
have sanitizer && skip_all "these libraries have no sanitizer"
[ -f "${IOT_NETCDF-}/include/netcdf.h" ] || skip_all "needs IOT_NETCDF"

here=$IOT_SRC/tests/netcdf
IOT_MPIEXEC=$IOT_NETCDF/bin/mpiexec

# build COMPILER SOURCE LIBRARY... makes ./program.
build() {
    build_compiler=$1 build_source=$here/$2
    shift 2
    # shellcheck disable=SC2086 # a compiler may come with options
    $build_compiler -o program "$build_source" "-I$IOT_NETCDF/include" "-L$IOT_NETCDF/lib" "$@" \
        "-Wl,-rpath,$IOT_NETCDF/lib" -Wl,--allow-shlib-undefined >build.log 2>&1 && return
    diag "$(cat build.log)"
    echo "Bail out! $build_source does not build."
    exit 1
}

# slowly COMMAND... runs a function or program on a file system that writes 10 MB/s, or takes
# $SLOW_NS for each byte.
slowly() {
    [ -f slow.so ] || $IOT_CC -D_GNU_SOURCE -shared -fPIC -o slow.so "$IOT_SRC/tests/lib/slow_disk.c" -ldl
    export LD_PRELOAD="$PWD/slow.so"
    "$@"
    unset LD_PRELOAD
}

# ms NAME prints the milliseconds of output that a variable has on the mean rank.
ms() {
    sum dataset "$1" 'setup|flush|other' mean_s | awk '{ print $1 * 1000 }'
}

# layers NAME prints the APIs that have written for a variable.
layers() {
    awk -F , -v name="$1" '$1 == "api" && $2 == name && $3 ~ / write$/ { print $3 }' \
        "$latest/summary.csv" | cut -d ' ' -f 1 | sort | xargs
}

# as_timed DESCRIPTION holds the output time to the intervals that the program has printed.
as_timed() {
    timed=$(echo "$stdout" | sort -n | awk -f "$here/timer.awk")
    diag "$(figure ms) ms, and $timed by the program's timer"
    within "$1" "$(figure ms)" "$timed" 10
}

# as_traced DESCRIPTION: the traces alone, as a killed job leaves them, tell the same as the summary.
as_traced() {
    rm -rf traces
    mkdir traces
    cp "$latest"/trace.*.txt traces
    is "$1" "$(figure dumps traces) $(figure bytes traces)" "$(figure dumps) $(figure bytes)"
}

# as_untraced DESCRIPTION COMMAND... runs it in another folder, and compares the files.
as_untraced() {
    untraced_description=$1
    shift
    rm -rf untraced
    mkdir untraced
    (cd untraced && "$@" >/dev/null 2>&1)
    is "$untraced_description" "$(cksum ./*.nc)" "$(cd untraced && cksum ./*.nc)"
}
