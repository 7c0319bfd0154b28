#!/bin/sh
# run.json and the CSV files hold what they should, and stay valid whatever the names and the locale.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"
need python3

# json EXPRESSION prints a Python expression over `run`, the parsed run.json.
json() {
    python3 -c "import json; run = json.load(open('$latest/run.json', encoding='utf-8')); print(ascii($1))"
}

# csv FILE EXPRESSION does so over `rows`, the file's parsed rows.
csv() {
    python3 -c "import csv; rows = list(csv.DictReader(open('$latest/$1', encoding='utf-8', newline='')))
print(ascii($2))"
}

drive IOTIMES_MAX_FILES=1 'clock; metadata model 1; init; metadata model 2.1; +1000; step_begin 1; iteration_begin 1
field_begin E 64 8; component_flush 0; +500; iteration_end; step_end; finalize'
is "run.json describes the run" \
    "$(json '[run[k] for k in "state ranks traced_ranks max_files start end metadata".split()]')" \
    "['finished', 1, [0], 1, '2024-05-23T14:03:04.000Z', '2024-05-23T14:03:05.500Z', {'model': '2.1'}]"
is "and its totals" "$(json 'run["totals"]')" \
    "{'run_s': 1.5, 'output_s': 0.5, 'dumps': 1, 'bytes': 64, 'steps': 1, 'ranks': 1, 'read_s': 0.0, \
'read_bytes': 0, 'background_s': 0.0, 'program_s': 0.0, 'failed_dumps': 0}"
is "and the command" "$(json 'run["command"][-2:]')" "['-f', 'script']"
like "and the build" "$(json 'run["version"] + " " + run["configure"]')" "[0-9.]+ .*--enable-io-times"
is "and its own cost" "$(json 'run["overhead"]["calls"] == 6 and 0 < run["overhead"]["caller_s"]')" True
if have findmnt; then
    is "and the file system" "$(json 'run["file_system"]')" "'$(findmnt -n -o FSTYPE -T . | tail -n 1)'"
fi
unlike "no draft is left behind" "$(ls -A $latest/)" '^\.'

drive 'init'
is "a program that does not finalize is told apart" "$(json 'run["state"]')" "'exited'"

odd='a%22b,c%0Ad%C3%A9'
drive "locale de_DE.UTF-8; status; clock; init; metadata $odd %FF%5C%01; step_begin 1; layer_begin $odd; +1.5; step_end
region_begin $odd; +1.5; region_end NULL; region_begin =1+1; region_end NULL
region_begin @x; region_end NULL; region_begin %27q; region_end NULL; print_flat; finalize"
[ "$(printf '%s\n' "$stdout" | head -n 1)" = 0 ] || skip "a decimal-comma locale" "needs de_DE.UTF-8"
is "JSON takes any text" "$(json 'run["metadata"]')" "{'a\"b,c\\nd\\xe9': '\\ufffd\\\\\\x01'}"
is "so does CSV, and formulas stay text" \
    "$(csv summary.csv '[r["name"] for r in rows if r["kind"] == "region"]')" \
    "[\"''q\", \"'=1+1\", \"'@x\", 'a\"b,c\\nd\\xe9']"
is "numbers have points" "$(csv summary.csv '[r for r in rows if r["kind"] == "region"][-1]["mean_s"]')" "'0.001500000'"
is "in steps.csv too" "$(csv steps.csv 'list(rows[0].items())[-1]')" \
    "('layer:a\"b,c\\nd\\xe9', '0.001500000')"
like "and in tables, where a name stays on its line" "$stdout" '1\.500 +50\.0%  a"b,c\\nd'

drive IOTIMES_FLUSH=1 IOTIMES_LEVEL=loud IOTIMES_DIR=/opt IOTIMES_PRECISION= 'init; level'
is "each bad setting gets a warning, and its default" "$(warnings) $stdout" '2 1'
like "an unknown name is answered with the known ones" "$stderr" 'IOTIMES_FLUSH is not.* IOTIMES_FLUSH_MS'

done_testing
