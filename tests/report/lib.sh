# shellcheck shell=sh
# What the tests of the iotimes command share. It comes after tap.sh.
#
# format-1/ is a run in the first release's formats, which has to stay readable: never change it.
# Of its 4 ranks 2 are traced, and rank 1's clock is 5 s ahead. Nor change format-1-run/, which that
# release's "iotimes run" wrote, or format-2/.
# shellcheck disable=SC2034 # the tests use it
fixture=$IOT_SRC/tests/report/format-1
tab=$(printf '\t')
unset AWK NO_COLOR

# awks prints those that are installed, a word each. with_awk AWK COMMAND... takes such a word.
awks() {
    for each in gawk mawk original-awk; do
        ! have "$each" || echo "$each"
    done
    ! busybox awk 'BEGIN { exit 0 }' 2>/dev/null || echo busybox
    have gawk || have mawk || echo awk
}

with_awk() (
    AWK=$1
    [ "$1" != busybox ] || AWK='busybox awk'
    export AWK
    shift
    "$@"
)

# lay_out turns lines of "milliseconds description" into a trace, on a clock that is $ahead
# milliseconds ahead. ">" stands for a tab.
lay_out() {
    stamp=$((1716472984000 + ${ahead:-0})) delta=0
    while read -r lasts text; do
        case $lasts$text in
        '#'*) printf '%s %s\n' "$lasts" "$text" && continue ;;
        esac
        case $text in '>'*) text=$tab${text#>} ;; esac
        printf '%s\t%s\t%s\n' "$stamp" "$delta" "$text"
        stamp=$((stamp + lasts)) delta=$lasts
    done
}

# call MS ENTRY [NOTE...] prints a watched call for lay_out, after which the program takes 1 ms.
call() {
    echo "$1 $2"
    shift 2
    for each; do echo "0 >$each"; done
    echo '1 >Back in the program'
}

# words ARGUMENT... prints the text report on one line.
words() {
    answer iotimes report "$@" | tr -s '\n ' ' '
}

# member KEY ARGUMENT... prints a top-level value of the report's JSON.
member() {
    key=$1
    shift
    answer iotimes report --format json "$@" | sed -n "s/^  \"$key\": \\(.*\\),\$/\\1/p"
}

# table BY COLUMNS ARGUMENT... prints some columns of a table, with spaces between the rows.
# It prints "none" for a table that has only its headings, and nothing if the report fails.
table() {
    by=$1 columns=$2
    shift 2
    rows=$(answer iotimes report --format csv --by "$by" "$@") || return
    rows=$(printf '%s\n' "$rows" | sed 1d | cut -d, -f"$columns" | paste -s -d' ' -)
    printf '%s\n' "${rows:-none}"
}

# findings ARGUMENT... prints "id,rank,name" of each, costliest first, or "none".
findings() {
    table finding 1-3 "$@"
}

# late RUN... prints the ranks, name and time of each late-rank finding, or "none".
late() {
    json=$(answer iotimes report --format json "$@") || return
    case $json in *'"late-rank"'*) ;; *'"findings"'*) echo none && return ;; esac
    printf '%s\n' "$json" |
        sed -n 's/.*"late-rank".*"name": \([^,]*\), "ms": \([0-9]*\).*"rank_list": "\(.*\)".*/\3 \1 \2/p' | xargs
}

# refused DESCRIPTION STATUS PATTERN ARGUMENT... checks the exit status and the message.
refused() {
    description=$1 expected=$2 pattern=$3
    shift 3
    run iotimes "$@"
    # shellcheck disable=SC2154 # run sets them
    like "$description" "$status $stderr" "^$expected iotimes: .*$pattern"
}

# valid_json DESCRIPTION FILE
valid_json() {
    if have python3; then
        ok "$1" python3 -c 'import json, sys; json.load(open(sys.argv[1], encoding="utf-8"))' "$2"
    else
        skip "$1" "needs python3"
    fi
}

# shellcheck disable=SC2034
planted=$IOT_BUILD/tests/report/planted
# shellcheck disable=SC2034
dump=$IOT_BUILD/tools/iotimes-dump

# launch NAME RANKS [SETTING...] COMMAND... is `run` for an MPI job, whose output folder is NAME.
launch() {
    job_name=$1 job_ranks=$2
    shift 2
    run mpi_run "$job_ranks" env IOTIMES_OUTPUT="$job_name" "$@"
    # shellcheck disable=SC2154 # run sets them
    [ "$status" -eq 0 ] || diag "$job_name ended with status $status" "$stderr"
}

# outcome NAME prints the status of the job just launched, its dumps and its findings.
outcome() {
    echo "$status $(member dumps "$1") $(findings "$1")"
}

# members KEYS ARGUMENT... prints several top-level values of the report's JSON.
members() {
    keys=$1
    shift
    json=$(answer iotimes report --format json "$@") || return
    for key in $keys; do
        printf '%s\n' "$json" | sed -n "s/^  \"$key\": \\(.*\\),\$/\\1/p"
    done | paste -s -d' ' -
}

# as_rank RANK SIZE [FORMAT] puts this library's first and last line around a trace.
as_rank() {
    echo "# iotimes format=${3:-1} run=scripted rank=$1 size=$2 host=n clock_offset_us=0"
    cat
    echo '# end events=0 dropped=0'
}
