# shellcheck shell=sh
# What the tests of `iotimes run` share.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# shellcheck disable=SC2034
programs=$IOT_BUILD/tests/preload
iotimes=$IOT_BUILD/tools/iotimes
latest='iotimes-out/latest'

need_modules() {
    [ -f "$IOT_BUILD/.libs/libiotimes-preload-hdf5.so" ] || skip_all "needs the tracer's modules"
}

# The sanitizer would open files for its report through the wrappers, and wait for itself.
export TSAN_OPTIONS=symbolize=0

# traced ARGUMENT... is `run` for `iotimes run`, with no earlier run left.
traced() {
    rm -rf iotimes-out
    run timeout --foreground -k 5 "${IOT_TIMEOUT:-300}" "$iotimes" run "$@"
}

# traced_job RANKS ARGUMENT... is the same under the launcher.
traced_job() {
    rm -rf iotimes-out
    job_ranks=$1
    shift
    run mpi_run "$job_ranks" "$iotimes" run "$@"
}

# told prints the status and what iotimes said on stderr.
told() {
    echo "$status$(echo "$stderr" | sed -n 's/^iotimes:/ /p' | tr -s ' ')"
}

runs() {
    find . -name run.json | grep -c .
}

# total KIND,NAME,PHASE COLUMN... prints columns of summary.csv.
total() {
    total_row=$1
    shift
    awk -F , -v row="$total_row" -v columns="$*" -f "$IOT_SRC/tests/integration/columns.awk" \
        "$latest/summary.csv"
}

# at_least DESCRIPTION NUMBER LEAST
at_least() {
    ok "$1" awk -v number="$2" -v least="$3" 'BEGIN { exit number + 0 < least + 0 }'
}

# below DESCRIPTION NUMBER LIMIT
below() {
    ok "$1" awk -v number="$2" -v limit="$3" 'BEGIN { exit number == "" || number + 0 >= limit + 0 }'
}

# events [RANK] prints the descriptions in a trace, without their indent.
# shellcheck disable=SC2120
events() {
    sed -e 1d -e '/^#/d' "$latest/trace.${1:-0}.txt" | cut -f 3- | tr -d '\t'
}

# dumps COLUMN... prints those columns of each dump in summary.csv, with commas between dumps.
dumps() {
    total dump "$@" | paste -s -d , -
}

# moved PHASE prints the name and bytes of every row of summary.csv that has some in that phase.
moved() {
    awk -F , -v phase="$1" '$1 ~ /^(field|species|dataset|file)$/ && $3 == phase && $5 > 0 { print $2, $5 }' \
        "$latest/summary.csv" | sort
}

# written prints what the report tool finds in the traces: iteration, kind, name, part and bytes.
written() {
    "$iotimes" export --format csv | awk -F , -f "$IOT_SRC/tests/preload/written.awk" | sort
}

# spent PHASE [NAME] prints the milliseconds that the report tool finds in the traces.
spent() {
    "$iotimes" export --format csv |
        awk -F , -v phase="$1" -v name="${2-}" '$6 == phase && $4 == name { ms += $8 } END { print ms + 0 }'
}

# compile PROGRAM SOURCE FLAG... builds one of the C programs with other libraries than the build's.
compile() {
    compile_program=$1
    compile_source=$IOT_SRC/tests/preload/$2
    shift 2
    $IOT_CC -std=c11 -D_GNU_SOURCE -pthread -o "$compile_program" "$compile_source" "$@" >compile.log 2>&1
}

# compile_newer PROGRAM SOURCE FLAG... builds one with a serial HDF5 of 1.14 or later, if there is
# one. A Python that has h5py from conda has the headers of its HDF5 too.
compile_newer() {
    for newer in $IOT_H5PY_PYTHONS; do
        newer=${newer%/bin/*}
        grep -qs H5Dwrite_multi "$newer/include/H5Dpublic.h" || continue
        compile "$@" "-I$newer/include" "-L$newer/lib" -lhdf5 "-Wl,-rpath,$newer/lib"
        return
    done
    return 1
}

# spied ARGUMENT... is `traced` with ./spy.so behind the module. $stdout has what that saw.
spied() {
    LD_PRELOAD=$PWD/spy.so traced "$@"
    stdout=$(echo "$stdout" | xargs)
}

# job_told is `told` for an MPI job, less what a build without MPI rightly says to one.
job_told() {
    if have mpi; then told; else told | sed 's/ this build has no MPI: MPI time is not traced//'; fi
}
