#!/bin/sh
# What the report takes from summary.csv, ranks.csv and run.json.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

is "the spread covers untraced ranks" "$(table spread 1,3-8 "$fixture" | cut -d' ' -f1)" \
    run,output,246,234,0,258,3
is "output's share of the run is given" "$(member output_share "$fixture")" 0.1229
is "regions have their own time" "$(table region 2-4,9 "$fixture")" "step,8,80,20 push,8,60,60"

is "MPI time has its mean, extremes with their ranks, and the part in flushes" \
    "$(table mpi 1- "$fixture")" \
    "total,120,115,100,0,130,3,70 file,80,90,90,0,90,0,70 barrier,40,25,10,0,40,3,0"
run iotimes report --mpi times "$fixture"
like "the second level has every rank's times" "$stdout" '^ +3 +130 +90 +40$'
unlike "but not its calls" "$stdout" 'MPI calls'
like "the third has those too" "$(iotimes report --mpi counts "$fixture")" '^ +3 +30 +20 +10$'
like "programs get a row per rank and category" "$(iotimes report --mpi counts --format csv "$fixture")" \
    '^2,barrier,30,10$'
refused "without ranks.csv, the setting is named" 1 IOTIMES_PER_RANK report --mpi times "$fixture/summary.csv"

run iotimes report "$fixture"
like "GPU counts are shown" "$stdout" '^  device-to-host +32 +56.0 +4$'
like "one that is unavailable gives its reason" "$stdout" \
    'gpu-page-faults: unavailable: this GPU, like many, has no such counter'
like "and never 0" "$(iotimes report --format json "$fixture")" \
    '"gpu-page-faults", "calls": null, "bytes": null, "ranks": null, "unavailable": "unavailable: this'

mkdir untraced
cp "$fixture"/*.csv "$fixture/run.json" untraced
run iotimes report untraced
like "a run without traces has totals" "$stdout" '258 ms for 64,000,008 bytes in 2 dumps'
like "and says what they cover" "$stdout" 'The summary covers 4 of 4 ranks, and there are no traces'
is "it has phases" "$(table phase 2 untraced)" "20 14 39 125 8 40"
like "and names, however they are quoted" "$(iotimes report --format csv untraced)" \
    "^dataset,\"/log/=a, \"\"b\"\"${tab}c\",30,"
is "and ranks, from ranks.csv" "$(table rank 1,7 untraced)" "0,60 1,54 2,48 3,42"
refused "it has no intervals" 1 'needs traces' export untraced
like "but a page" "$(answer iotimes timeline untraced)" '"coverage": "The summary covers 4 of 4 ranks'

iotimes report --format json untraced/summary.csv >expected
# same DESCRIPTION FILE
same() {
    iotimes report --format json "$2" >got 2>&1
    ok "$1" alike expected got
}
{ printf '\357\273\277' && sed "s/\$/$(printf '\r')/" "$fixture/summary.csv"; } >windows.csv
same "a summary saved on Windows reads the same" windows.csv
sed -e '1s/^/later,/' -e '2,$s/^/"x,y",/' "$fixture/summary.csv" >wider.csv
same "columns are found by name" wider.csv
{ sed -e '1y/kind/KIND/' -e 's/,4,/,4.0,/' "$fixture/summary.csv" && echo 'Total,,,9,9,92,9,,,,,,,,,,,,,,,'; } >edited.csv
same "a spreadsheet's headings, decimals and row of totals change nothing" edited.csv

sed "s/^region,push/region,\"'=a\\
b\"/" "$fixture/summary.csv" >quoted.csv
like "a name may span lines, and loses its guard" "$(iotimes report --format json quoted.csv)" '"name": "=a\\nb"'
sed '4s/,0\.020000000,/,nan,/' "$fixture/summary.csv" >bad.csv
refused "a bad number is named" 1 "bad.csv:4: mean_s cannot be 'nan'" report bad.csv
sed '5s/,4,.*//' "$fixture/summary.csv" >short.csv
refused "so is a short line" 1 'short.csv:5: the line has 5 of 22 columns' report short.csv

rm -f untraced/run.json
sed 's/"finished"/"running"/' "$fixture/run.json" >untraced/run.json
is "a summary from the middle of a run is incomplete" "$(findings untraced)" incomplete,,
sed 's/"fixture"/"other"/' "$fixture/run.json" >run.json
refused "another run's files are refused" 1 'run.json:1: this is of run other' \
    report "$fixture/trace.0.txt" run.json
done_testing
