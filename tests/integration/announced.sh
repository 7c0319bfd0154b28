# shellcheck shell=sh
# What the tests of the API's reads and files share. Each case is asked of the summary and of the traces.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

# figures PATHS KEY... prints those of the report.
figures() {
    # shellcheck disable=SC2086 # a list
    answer iotimes report --format json $1 >report.json || return
    shift
    for key; do sed -n "s/^  \"$key\": \\(.*\\),\$/\\1/p" report.json; done | xargs
}

# both DESCRIPTION EXPECTED FUNCTION ARGUMENT... calls the function with the paths of each source.
both() {
    description=$1 expected=$2 function=$3
    shift 3
    is "$description" "$("$function" $latest/summary.csv "$@")" "$expected"
    is "also in the traces" "$("$function" "$latest/trace.*.txt" "$@")" "$expected"
}

# table PATHS TABLE COLUMNS
table() {
    # shellcheck disable=SC2086 # a list
    answer iotimes report --format csv --by "$2" $1 | sed 1d | cut -d , -f "$3" | sort | xargs
}

findings() {
    answer iotimes report --format csv --by finding "$1" >findings.csv || return
    sed 1d findings.csv | cut -d , -f 1 | grep . || echo none
}
