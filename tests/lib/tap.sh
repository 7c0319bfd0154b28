# shellcheck shell=sh
# What every shell test sources: TAP output, the build's facts, a clean environment, an empty
# scratch folder as the working directory, and MPI jobs. tests/README.md describes its use.

IOT_BUILD=${IOT_BUILD:-$PWD}
if [ ! -f "$IOT_BUILD/tests/lib/facts.sh" ]; then
    echo "Bail out! Run the test from the build folder, or name that in IOT_BUILD."
    exit 1
fi
set -a
# shellcheck source=/dev/null
. "$IOT_BUILD/tests/lib/facts.sh"
IOT_SRC=$(cd "$IOT_SRC" && pwd)
if [ -z "${IOT_SAMPLES-}" ] && [ -d "$IOT_SRC/../shared/samples" ]; then
    IOT_SAMPLES=$IOT_SRC/../shared/samples
fi
IOT_BUILD=$(cd "$IOT_BUILD" && pwd)
LC_ALL=C
# Tests preload libraries, which then come before the sanitizer's.
ASAN_OPTIONS=verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}
set +a

# The user's settings, and the identity that a surrounding job would lend to serial programs.
for tap_name in $(env | sed -n 's/^\(IOTIMES_[A-Za-z0-9_]*\)=.*/\1/p'); do
    unset "$tap_name"
done
unset SLURM_PROCID SLURM_STEP_ID SLURM_STEP_NUM_TASKS FLUX_TASK_RANK PMI_RANK PMI_SIZE PMIX_RANK

for tap_name in ${IOT_SKIP-}; do
    case ${program:-$0} in *"$tap_name"*) echo "1..0 # SKIP named in IOT_SKIP" && exit 0 ;; esac
done

tap_count=0
tap_failures=0

# Ranks on other nodes have to see the folder, so it lies in the build tree.
mkdir -p "$IOT_BUILD/tests/scratch"
IOT_SCRATCH=$(mktemp -d "$IOT_BUILD/tests/scratch/$(basename "${program:-$0}" .sh).XXXXXX") || exit 1
export IOT_SCRATCH
cd "$IOT_SCRATCH" || exit 1

tap_clean_up() {
    tap_status=$?
    cd "$IOT_BUILD" || exit 1
    if [ "$tap_status" -ne 0 ] || [ "$tap_failures" -ne 0 ] || [ -n "${IOT_KEEP-}" ]; then
        echo "# files kept in $IOT_SCRATCH"
    else
        chmod -R u+rwx "$IOT_SCRATCH"
        rm -rf "$IOT_SCRATCH"
    fi
}
trap tap_clean_up EXIT

# diag TEXT... prints comment lines.
diag() {
    printf '%s\n' "$@" | sed 's/^/# /'
}

# plan COUNT announces the number of tests. done_testing does so after the last one instead.
plan() {
    echo "1..$1"
}

done_testing() {
    plan "$tap_count"
}

# pass DESCRIPTION
pass() {
    tap_count=$((tap_count + 1))
    printf 'ok %d - %s\n' "$tap_count" "$1"
}

# fail DESCRIPTION [DETAIL...]
fail() {
    tap_count=$((tap_count + 1))
    tap_failures=$((tap_failures + 1))
    printf 'not ok %d - %s\n' "$tap_count" "$1"
    shift
    [ $# -eq 0 ] || diag "$@"
}

# skip DESCRIPTION REASON
skip() {
    pass "$1 # SKIP $2"
}

# skip_all REASON ends the file before its first test.
skip_all() {
    echo "1..0 # SKIP $1"
    exit 0
}

# ok DESCRIPTION COMMAND... passes if the command succeeds, and shows its output if not.
ok() {
    tap_description=$1
    shift
    if tap_output=$("$@" 2>&1); then
        pass "$tap_description"
    else
        fail "$tap_description" "status $? from: $*" "$tap_output"
    fi
}

# not_ok DESCRIPTION COMMAND... passes if the command says no, with status 1. A crash does not.
not_ok() {
    tap_description=$1
    shift
    tap_output=$("$@" 2>&1)
    case $? in
    1) pass "$tap_description" ;;
    *) fail "$tap_description" "status $? from: $*" "$tap_output" ;;
    esac
}

# Blank text is what a crash leaves, so `is` and `unlike` never pass on it.
tap_blank() {
    case $1 in *[![:space:]]*) false ;; esac
}

# is DESCRIPTION GOT EXPECTED
is() {
    if [ "$2" != "$3" ]; then
        fail "$1" "got:" "$2" "expected:" "$3"
    elif tap_blank "$2"; then
        fail "$1" "both texts are blank, which proves nothing"
    else
        pass "$1"
    fi
}

# like DESCRIPTION TEXT PATTERN passes if a line matches the extended regular expression.
like() {
    if printf '%s\n' "$2" | grep -Eq -e "$3"; then
        pass "$1"
    else
        fail "$1" "no line matches $3 in:" "$2"
    fi
}

# unlike DESCRIPTION TEXT PATTERN passes if there is text, and no line matches.
unlike() {
    if tap_blank "$2"; then
        fail "$1" "the text is blank, which proves nothing"
    else
        printf '%s\n' "$2" | grep -Eq -e "$3"
        case $? in
        1) pass "$1" ;;
        *) fail "$1" "$3 is no pattern, or a line matches it in:" "$2" ;;
        esac
    fi
}

# answer COMMAND... prints the command's output only if it succeeds and has some, and fails if not.
answer() {
    if tap_answer=$("$@") && ! tap_blank "$tap_answer"; then
        printf '%s\n' "$tap_answer"
    else
        diag "no answer from: $*" >&2
        return 1
    fi
}

# alike EXPECTED GOT is diff, for `ok`, but fails on empty files.
alike() {
    diff "$1" "$2" && test -s "$1"
}

# outside FILE prints the lines of its input that FILE lacks, or "none". It needs some input.
outside() {
    tap_lines=$(answer cat) || return
    printf '%s\n' "$tap_lines" | grep -vxF -f "$1"
    [ $? -ne 1 ] || echo none
}

# existing PATH prints it if it exists, or "none". Check it together with the job's $status.
existing() {
    if [ -e "$1" ] || [ -L "$1" ]; then echo "$1"; else echo none; fi
}

# run COMMAND... leaves its exit status in $status and its output in $stdout and $stderr.
# shellcheck disable=SC2034
run() {
    "$@" >"$IOT_SCRATCH/.stdout" 2>"$IOT_SCRATCH/.stderr"
    status=$?
    stdout=$(cat "$IOT_SCRATCH/.stdout")
    stderr=$(cat "$IOT_SCRATCH/.stderr")
}

# warnings prints how many of the library's lines $stderr has.
warnings() {
    printf '%s\n' "$stderr" | grep -c '^iotimes:'
}

# iotimes ARGUMENT... runs the build's command.
iotimes() {
    "$IOT_BUILD/tools/iotimes" "$@"
}

# have FEATURE succeeds if the build has it. Any other word is looked up as a program.
have() {
    case $1 in
    tracer) [ "$IOT_N" != 0 ] ;;
    mpi) [ "$IOT_HAVE_MPI" = yes ] && [ -n "$IOT_MPIEXEC" ] ;;
    hdf5) [ "$IOT_HAVE_HDF5" = yes ] ;;
    nvtx) [ "$IOT_HAVE_NVTX" = yes ] ;;
    cuda) [ "$IOT_HAVE_CUDA" = yes ] ;;
    cxx) [ "$IOT_HAVE_CXX" = yes ] ;;
    fortran) [ "$IOT_HAVE_FORTRAN" = yes ] ;;
    python) [ "$IOT_HAVE_PYTHON" = yes ] ;;
    mpi_fortran) have mpi && [ "$IOT_HAVE_MPI_FORTRAN" = yes ] ;;
    shared) [ "$IOT_HAVE_SHARED" = yes ] ;;
    IOT_LARGE) [ -n "${IOT_LARGE-}" ] ;;
    samples) [ -d "${IOT_SAMPLES-}" ] ;;
    thread_sanitizer) case $IOT_CFLAGS in *-fsanitize=thread*) ;; *) false ;; esac ;;
    sanitizer) case $IOT_CFLAGS in *-fsanitize=*) ;; *) false ;; esac ;;
    *) command -v "$1" >/dev/null 2>&1 ;;
    esac
}

# need FEATURE... skips the whole file unless it has them all.
need() {
    for tap_feature; do
        have "$tap_feature" || skip_all "needs $tap_feature"
    done
}

# shellcheck source=tests/lib/launch.sh
. "$IOT_SRC/tests/lib/launch.sh"
