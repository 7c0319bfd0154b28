# shellcheck shell=sh
# What the tests of plain files share. Their programs' data files end in .dat.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"
need_modules

programs=$IOT_BUILD/tests/files
sources=$IOT_SRC/tests/files

# afresh moves to a new folder. Its file "input" has 250,000 bytes of text.
afresh() {
    cd "$(mktemp -d "$IOT_SCRATCH/XXXXXX")" || exit 1
    [ -f ../input ] || seq 100000 | head -c 250000 >../input
    cp ../input input
}

# scenario PROGRAM SCENARIO... runs one of this folder's programs under `iotimes run`, afresh.
scenario() {
    afresh
    scenario_program=$programs/$1
    shift
    run timeout -k 5 "${IOT_TIMEOUT:-120}" "$iotimes" run "$scenario_program" "$@"
}

# undisturbed DUMPS COMMAND... runs a program whose dumps are told by its pauses. If the machine adds a pause, the
# program makes the folder held-up, by a bare system call that iotimes does not see. Where that pause has changed the
# number of dumps, it runs again: five times at most.
undisturbed() {
    undisturbed_dumps=$1
    shift
    for _ in 1 2 3 4 5; do
        "$@"
        rmdir held-up 2>/dev/null || return 0
        [ "$(figure dumps)" != "$undisturbed_dumps" ] || return 0
        diag "the machine has held the program up"
    done
}

# sums KIND NAME PHASE COLUMN... prints, for each name, the sums of those columns over the rows of
# summary.csv that match. NAME and PHASE are regular expressions. It prints "none" for no row.
sums() {
    sums_kind=$1 sums_name=$2 sums_phase=$3
    shift 3
    name=$sums_name awk -F , -v kind="$sums_kind" -v phase="$sums_phase" -v columns="$*" \
        -f "$sources/sums.awk" "$latest/summary.csv" | sort
}

# sum KIND NAME PHASE COLUMN prints the sum over all those names.
sum() {
    sums "$@" | awk '{ sum += $NF } END { if (NR) printf "%.15g\n", sum }'
}

# stored [NAME] and loaded [NAME] print the bytes that went to and came from the file system.
# shellcheck disable=SC2120
stored() {
    sums api "${1:-.*[.]dat}" '(posix|stdio) write' bytes | grep -v ' 0$'
}

# shellcheck disable=SC2120
loaded() {
    sums api "${1:-.*[.]dat}" '(posix|stdio) read' bytes | grep -v ' 0$'
}

# patterns prints those that count for the job and have moved a byte.
patterns() {
    sums files '.*' apart calls | sed 's/ [0-9]*$//' >"$IOT_SCRATCH/apart"
    sums files '.*' 'output|read' bytes | sed -e '/ 0$/d' -e 's/ [0-9]*$//' |
        grep -vxF -f "$IOT_SCRATCH/apart" | xargs
}

# by_pattern sums lines of a path and a number.
by_pattern() {
    awk '{ gsub(/[0-9]+/, "#", $1); sum[$1] += $2 }
        END { for (name in sum) if (sum[name]) printf "%s %.0f\n", name, sum[name] }' | sort
}

# sizes FILE... prints the bytes that the files of each pattern hold.
sizes() {
    stat -c '%n %s' "$@" | sed 's|^\./||' | by_pattern
}

# size FILE... prints the bytes that they hold together.
size() {
    stat -c %s "$@" | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# each TEXT prints the names that the program has listed, each followed by the text.
each() {
    echo "$stdout" | sed "s/\$/ $1/" | sort
}

# within DESCRIPTION NUMBER EXPECTED PERCENT
within() {
    ok "$1" awk -v got="$2" -v expected="$3" -v percent="$4" \
        'BEGIN { exit !(expected > 0 && (got - expected) ^ 2 <= (expected * percent / 100) ^ 2) }'
}

# as_strace DESCRIPTION COMMAND... runs it under strace and under `iotimes run`, each time afresh.
# Both must find the same bytes for each pattern of data files, written and read.
as_strace() {
    strace_description=$1
    shift
    if ! strace -o /dev/null true 2>/dev/null; then
        skip "$strace_description" "needs strace, and the right to use it"
        afresh
        traced "$@"
        return
    fi
    afresh
    # LeakSanitizer cannot work under a debugger.
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 run strace -ff -y -s 0 -o calls \
        -e trace='/^p?(read|write)(v|v2|64)?$,sendfile,copy_file_range' "$@"
    strace_found="$status
written: $(awk -v way=write -f "$sources/strace.awk" calls.* | by_pattern)
read: $(awk -v way=read -f "$sources/strace.awk" calls.* | by_pattern)"
    afresh
    traced "$@"
    case $strace_found in
    0*.dat*) is "$strace_description" "$(told)
written: $(stored)
read: $(loaded)" "$strace_found" ;;
    *) fail "$strace_description" "the program failed, or strace saw no data file:" "$strace_found" ;;
    esac
}

# findings prints the ids of the report's findings, or "none".
findings() {
    findings_json=$(answer "$iotimes" report --format json) || return
    printf '%s\n' "$findings_json" | sed -n 's/.*"id": "\([a-z-]*\)".*/\1/p' | grep . || echo none
}

# figure KEY [INPUT] prints a figure of the whole job from the report.
figure() {
    "$iotimes" report --format json ${2:+"$2"} | sed -n "s/^  \"$1\": \([^,]*\),\{0,1\}\$/\1/p"
}
