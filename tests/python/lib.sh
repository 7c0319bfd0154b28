# shellcheck shell=sh
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/python.sh
. "$IOT_SRC/tests/lib/python.sh"
have_module || skip_all "needs the Python module, and no sanitizer"
reach_module "$IOT_BUILD/tools/iotimes"

latest=iotimes-out/latest

# scenario NAME [COMMAND...] runs that function of scenarios.py in a new output folder, after the command.
scenario() {
    rm -rf iotimes-out
    scenario_name=$1
    shift
    run "$@" "$IOT_PYTHON" "$IOT_SRC/tests/python/scenarios.py" "$scenario_name"
    is "$scenario_name runs without a warning" "$status $stderr" "0 "
}

descriptions() {
    grep -v -e '^#' -e '^timestamp' $latest/trace.0.txt | cut -f 3- | tr '\t' '>'
}

# total KIND,NAME,PHASE COLUMN...
total() {
    total_row=$1
    shift
    awk -F, -v row="$total_row" -v columns="$*" -f "$IOT_SRC/tests/integration/columns.awk" $latest/summary.csv
}
