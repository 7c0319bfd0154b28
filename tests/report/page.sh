#!/bin/sh
# The timeline, used in a real browser. This makes the pages, and page.py looks at them.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"
need chromium python3

# page NAME ARGUMENT... leaves NAME.html, and notes if its figures are not the report's.
differing=
page() {
    page_name=$1
    shift
    iotimes timeline "$@" -o "$page_name.html"
    iotimes report --format json "$@" >"$page_name.json"
    sed -n '/^O /,/^}/p' "$page_name.html" | sed '1d;/^}/q' | cmp -s - "$page_name.json" ||
        differing="$differing $page_name"
}

# collective NAME VARIABLE... is a job of collective.awk.
collective() {
    mkdir "$1"
    job=$1
    shift
    # shellcheck disable=SC2046 # a word each
    awk -v to="$job" -v ranks=64 -v dumps=6 -v pause=5000 -v late=37 -v at=3 $(printf ' -v %s' "$@") \
        -f "$IOT_SRC/tests/report/collective.awk"
    page "$job" "$job"
}

collective late where=prepare ms=10000
collective late-step where=step ms=2000 late=63 dumps=4
collective late-other where=other ms=2000 late=0 dumps=4
collective long ranks=4 dumps=100 pause=60000 late=99
collective hung where=prepare
collective hung-first where=step at=0
ln -s "$IOT_SRC/tests/report/nodes-1" killed
page killed killed
for job in hung hung-first killed; do iotimes status "$job" >"$job.status"; done
page filtered --name B --iteration 1-2 long
page other-filtered --name B late-other
page run "$IOT_SRC/tests/report/format-2"
mkdir summary
cp "$IOT_SRC/tests/report/format-2/run.json" summary
{
    cat "$IOT_SRC/tests/report/format-2/summary.csv"
    printf 'files,%s,,,,,,,,,,,,,,,,,,,,\n' 'sim_#.h5,output,8,1280000,2,0.006,,,0.006,0,2' 'state.h5,output,2,320000,2,0.002,,,0.002,0,1'
} >summary/summary.csv
page summary summary
cp summary/summary.csv .
page bare summary.csv
page half summary.csv "$IOT_SRC/tests/report/format-2/trace.0.txt"
page stopped "$IOT_SRC/tests/report/format-3"

# Rank 1, whose clock is 7 s ahead, is late for field B: most in iteration 1.
mkdir pair
for rank in 0 1; do
    ahead=$((rank * 7000))
    {
        echo "# iotimes format=1 run=page rank=$rank size=2 host=n clock_offset_us=$((ahead * 1000))"
        for i in 0 1 2; do
            late=$((i == 1 ? 900 : 200))
            printf '%s\n' "0 Beginning iteration $i" '0 Begin write field B: 5000000 bytes for 1 cells' \
                "$((rank * late)) >Component 0 prepare" "$((100 + (1 - rank) * late)) >Component 0 flush" \
                '700 Done.'
        done
        echo '# end events=15 dropped=0'
    } | lay_out >pair/trace.$rank.txt
done
ahead=0
page pair pair

slice() {
    printf '%s\n' "20 >slice $1 prepare: $2 bytes for $(($2 / 40)) particles from offset 0" "$3 >slice $1 flush" "20 >slice $1 end"
}
{
    printf '%s\n' '5 Beginning iteration 0' '5 Begin write species e'
    slice 0 4000000 150 && slice 1 0 200 && slice 2 4000000 150 && slice 3 0 300
    printf '%s\n' '100 >slice 4 flush' '20 >slice 4 end' '100 >Flush species e' '5 >Finished flush species' '0 Done.'
} | lay_out | as_rank 0 1 >slices.txt
page slices slices.txt

# Two workers follow each other, and a third hangs.
worker() {
    printf '%s\n' "0 Begin write field $2 [thread $1]" "20 >Component 0 flush [thread $1]"
    [ "$1" = 3 ] || echo "5 >Component 0 end [thread $1]"
}
{
    echo '# iotimes format=1 run=threads rank=0 size=1 host=n clock_offset_us=0'
    echo '5 Beginning iteration 0' && worker 1 E && worker 2 B && worker 3 J && echo '0 Closing iteration 0'
} | lay_out >threads.txt
page threads threads.txt

# A restart, and a dump that names its file. Of the job's 2 ranks, one has a trace.
printf '%s\n' '100 Begin reading u: 160000 bytes' '400 Done reading: 160000 bytes' '0 Beginning iteration 0' \
    '0 >Iteration in file sim_0.h5' '0 >Iteration in stream sim_#.h5' '0 Begin write field E: 320000 bytes for 1 cells' \
    '6 >Component 0 flush' '0 Done.' | lay_out | as_rank 0 2 >announced.txt
page announced announced.txt

mkdir hostile
long=$(printf 'x%.0s' $(seq 300))
printf '</script><!--<script><b>"it'\''s" &amp; \303\251\346\227\245 %s<img>\n' "$long" >hostile.name
printf '%s\n' '1 Beginning iteration 18446744073709551615' "1 Begin write field $(cat hostile.name): 8 bytes for 1 cells" \
    '900 >Component 0 prepare' '5 >Component 0 flush' '0 Done.' | lay_out | as_rank 0 1 |
    sed "s/run=scripted/run=$long/" >hostile/trace.0.txt
printf '{"format": 1, "run": "%s", "state": "finished", "command": ["</script><b>", "%s"]}\n' "$long" "$long" >hostile/run.json
page hostile hostile

if have tracer && have hdf5 && { [ "$IOT_N" -lt 0 ] || [ "$IOT_N" -ge 2 ]; }; then
    launch job 6 IOTIMES_RANKS=0,5 "$planted" rank=5 prepare=1500 dumps=2
    page others job/latest/summary.csv job/latest/trace.0.txt
    page alone job/latest/summary.csv job/latest/trace.5.txt
else
    skip "a real job's culprit, traced or not" "needs hdf5 and 2 trace files"
fi
is "every page has the report's figures and findings" "${differing:-all}" all

run timeout -s KILL 300 python3 -B "$IOT_SRC/tests/report/page.py"
is "the browser has shown them" "$status $stderr" "0 "
printf '%s\n' "$stdout" >checks
while IFS=$tab read -r description seen right; do
    is "$description" "$seen" "$right"
done <checks
done_testing
