# shellcheck shell=sh disable=SC2034,SC2120 # the tests use the variables and the arguments
# What the fault tests share. job.h explains the programs' arguments.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
need tracer

programs=$IOT_BUILD/tests/faults
folder=iotimes-out/latest
trace=$folder/trace.0.txt

# start PROGRAM COMMAND... runs it without a launcher. A hang gives status 124 or 137.
start() {
    program=$1
    shift
    timeout -k 2 "${IOT_TIMEOUT:-120}" "$programs/$program" "$@"
}

# job, faulty_job COMMAND... and mpi_job RANKS COMMAND... are like `run`, with no earlier output.
job() {
    rm -rf iotimes-out
    run start job "$@"
}

faulty_job() {
    rm -rf iotimes-out
    run start faulty-job "$@"
}

mpi_job() {
    rm -rf iotimes-out
    ranks=$1
    shift
    run mpi_run "$ranks" "$programs/mpi-job" "$@"
}

# aside NAME COMMAND... runs a slow job in the background, in a folder of that name. After `wait`,
# `collect NAME` goes there, and sets what `run` does.
aside() {
    mkdir "$IOT_SCRATCH/$1"
    (
        cd "$IOT_SCRATCH/$1" || exit
        shift
        "$@" >stdout 2>stderr
        echo $? >status
    ) 2>/dev/null &
}

collect() {
    cd "$IOT_SCRATCH/$1" || exit
    status=$(cat status)
    stdout=$(cat stdout)
    stderr=$(cat stderr)
}

# with NAME=VALUE... FUNCTION ARGUMENT... applies settings to one call.
with() {
    settings=
    while case $1 in [A-Z]*=*) true ;; *) false ;; esac do
        export "${1?}"
        settings="$settings ${1%%=*}"
        shift
    done
    "$@"
    result=$?
    # shellcheck disable=SC2086 # a list of names
    unset $settings
    return $result
}

# audit [TRACE] prints "events=N dropped=N finished" or "... unfinished", or what is wrong with it.
audit() {
    awk -f "$IOT_SRC/tests/faults/audit.awk" "${1:-$trace}" 2>&1
}

# total KIND,NAME,PHASE prints that row's calls, bytes and ranks in the summary.
total() {
    grep "^$1," "$folder/summary.csv" | cut -d, -f4-6
}

last_event() {
    grep '^[0-9]' "${1:-$trace}" | tail -n 1 | cut -f 3- | tr -d '\t'
}

# have_files N succeeds if the build allows so many trace files.
have_files() {
    [ "$IOT_N" -lt 0 ] || [ "$IOT_N" -ge "$1" ]
}

# figures KEY... prints those values of the latest run's report.
figures() {
    for key; do
        iotimes report --format json | sed -n "s/^ *\"$key\": *\([^,]*\),\$/\1/p" | head -n 1
    done | xargs
}

# await DESCRIPTION COMMAND... passes once the command does, within a minute.
await() {
    description=$1 tries=600
    shift
    until "$@" 2>/dev/null || [ $((tries -= 1)) -eq 0 ]; do sleep 0.1; done
    ok "$description" test "$tries" -gt 0
}

# says PATTERN COMMAND... tells whether the command's output, on one line, matches.
says() {
    pattern=$1
    shift
    "$@" | tr -s '\n ' ' ' | grep -Eq "$pattern"
}

# files lists the latest run's folder, with NODE for a node's name.
files() {
    find "$folder/" -mindepth 1 -maxdepth 1 | sed -e 's|.*/||' -e 's/node\..*\.txt/NODE/' | sort | xargs
}

# files_in_use is `files` for a job that runs or was killed, where a node may be amid replacing its file.
files_in_use() {
    files | sed 's/\.NODE\.new //g'
}

# until_reported BYTES prints the command by which a job waits until its own report has so many.
until_reported() {
    echo "until='$IOT_BUILD/tools/iotimes' report --format json 2>/dev/null | grep -q '^  \"bytes\": $1,'"
}
