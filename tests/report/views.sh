#!/bin/sh
# iotimes diff, iotimes status, and the export for Perfetto.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# steady DUMPS FLUSH_OF_B REGION prints a trace. Only its first dump has the field "mask".
steady() {
    for i in $(seq "$1"); do
        printf '%s\n' "$3 Enter region push" '0 Leave region push' "10 Beginning iteration $i"
        [ "$i" != 1 ] || printf '%s\n' '0 Begin write field mask' '8 >Component 0 flush'
        printf '%s\n' '0 Begin write field E' '50 >Component 0 flush' \
            '0 Begin write field B' "$2 >Component 0 flush" '0 Done.'
    done | lay_out
}
steady 4 100 20 >a.txt
steady 8 100 20 >longer.txt
steady 4 150 20 >slower.txt
steady 4 100 40 >region.txt
changes() {
    iotimes diff --format csv "$@" | grep "^$2" | cut -d, -f3-5,8-10
}

run answer iotimes diff a.txt slower.txt
is "a diff succeeds without a threshold" "$status" 0
like "it gives each row's change" "$stdout" '^  B flush +100 +150 +50 +\+50%$'
is "rows are ranked by change" "$(changes a.txt slower.txt | sed 3q | xargs)" \
    "run,,output,212,50,0.3086 run,,flush,202,50,0.3289 field,B,flush,150,50,0.5"
unlike "a longer run changes no field and no region" "$(changes a.txt longer.txt | grep -v ^run)" ',-?[1-9][^,]*,[^,]*$'
ok "so it passes a threshold" answer iotimes diff --threshold 1 a.txt longer.txt
refused "a slowdown fails it" 3 'slower.txt is slower than a.txt by more than 10%' \
    diff --threshold 10 a.txt slower.txt
refused "a slower region does too" 3 'push went from 20 ms to 40 ms per call' \
    diff --threshold=50% a.txt region.txt
ok "a slowdown within it passes" answer iotimes diff --threshold 60 a.txt slower.txt
ok "so does one below the floor" answer iotimes diff --threshold 10 --floor 201 a.txt slower.txt
ok "and a speed-up" answer iotimes diff --threshold 10 slower.txt a.txt
sed '$d' a.txt | sed '$d' >killed.txt
like "an unfinished dump does not count" "$(changes a.txt killed.txt 2>/dev/null)" '^field,E,flush,50,0,0$'
like "several runs stand side by side" "$(iotimes diff a.txt longer.txt slower.txt)" '^  B flush +100 +100 +150$'
steady 40 0 2 | sed 's/Component 0 flush/Component 0 prepare/' >preparing.txt
for path in a.txt killed.txt preparing.txt "$fixture" "$fixture/../format-3"; do
    is "a scaling study has the report's figures of ${path##*/}" \
        "$(iotimes diff --format csv a.txt "$path" 2>/dev/null | sed -n 3p | cut -d, -f11-)" \
        "$(members 'run_ms ms output_share mb_per_s' "$path" | sed 's/null//g; s/ /,/g'),$(findings "$path" | sed 's/,.*//; s/none//')"
done
run iotimes diff a.txt - preparing.txt <killed.txt
like "side by side, also from a pipe" "$(echo "$stdout" | xargs)" \
    'ranks run time output share MB/s first finding A 1 708 648 92% - none B 1 608 548 90% - incomplete C 1 .* prepare-bound'
like "a time that is not the whole run's is marked, as in the report" "$(iotimes diff "$fixture" a.txt)" \
    '^  For B the run time and the share are only from first to last output'
is "with one warning of an incomplete run" "$stderr" "iotimes: warning: - is incomplete; only its whole dumps count"
iotimes diff --format json a.txt slower.txt "$fixture" >merged.json
valid_json "and merge into one JSON file" merged.json
like "which uses a run's summary" "$(cat merged.json)" '"ranks": 4, "kind": "field", "name": "E", "phase": "flush", .*"ms": 25.5,'
refused "a run that cannot be read fails the diff" 1 'absent: no such' diff a.txt absent

# streams PLOTS MS prints a trace of plots of that length, and a checkpoint. Only the plots have the field B.
streams() {
    for i in $(seq "$1") last; do
        name=plot ms=$2
        [ "$i" != last ] || name=state ms=400 i=$1
        printf '%s\n' "0 Beginning iteration $i" "0 >Iteration in file $name$i" "0 >Iteration in stream $name#" \
            '0 Begin write field E: 8 bytes for 1 cells' "$ms >Component 0 flush"
        [ $name = state ] || printf '%s\n' '0 Begin write field B: 8 bytes for 1 cells' "$ms >Component 0 flush"
        echo '500 Done.'
    done | lay_out | as_rank 0 1
}
streams 12 10 >plots.txt
streams 4 10 >fewer.txt
streams 4 15 >fewer-slower.txt
streams 12 15 >plots-slower.txt
ok "fewer plots beside a checkpoint are no slowdown" answer iotimes diff --threshold 1 plots.txt fewer.txt
refused "slower ones are" 3 'dump of plot# went from 20 ms to 30 ms' diff --threshold 10 plots.txt fewer-slower.txt
is "each stream is compared, and a name that only one has" \
    "$(changes plots.txt fewer-slower.txt | grep -e output -e flush | sort | xargs)" \
    "field,B,flush,15,5,0.5 field,E,flush,92,, file,plot#,output,30,10,0.5 file,state#,output,400,0,0 run,,flush,104,, run,,output,104,,"
like "in the same proportions all dumps are too" "$(changes plots.txt plots-slower.txt)" '^run,,output,58.46[0-9]*,9.23'

mkdir hung
for rank in 0 1 2 3; do
    {
        echo "# iotimes format=1 run=hung rank=$rank size=6 host=n clock_offset_us=0"
        printf '%s\n' '1 Beginning iteration 0' '1 Begin write field E' '1 >Component 0 flush' '1 Done.' \
            '1 Beginning iteration 50' '1 Begin write field E' '1 >Component 0 flush'
        [ $rank = 2 ] || printf '%s\n' '1 Begin write field B' '1 >Component 0 flush'
        printf '%s\n' '1 Begin write species e' '1 >slice 0 flush'
        [ $rank != 2 ] || echo '1 Closing iteration 50'
    } | lay_out >hung/trace.$rank.txt
done
run iotimes status hung
text=$(echo "$stdout" | tr -s '\n ' ' ')
like "the odd rank comes first" "$text" \
    'rank 2 <- the odd one out in close, iteration 50, for [0-9,.]+ days; 3 writes begun ranks 0-1,3 '
like "the others are grouped" "$text" 'ranks 0-1,3 \(3\) in flush of species e, slice 0, iteration 50'
like "the first write that differs is named" "$text" \
    'differ at write 2 of iteration 50: on ranks 0-1,3 it is field B, component 0; on rank 2 it is species e'
sed '/field B/,$d' hung/trace.0.txt | sed 's/rank=0/rank=2/' >hung/trace.2.txt
like "a rank that is only behind does not differ" "$(iotimes status hung)" 'sequences of writes agree'
like "a job that has ended says so" "$(iotimes status "$fixture")" 'The job has ended'
printf '%s000\t0\tOpening file out.h5\n' $(($(date +%s) - 200)) >opening.txt
like "a hang in opening a file shows, with its length" "$(iotimes status opening.txt)" \
    'in open of file out.h5, for [2-5][0-9][0-9] s'

cat >job.log <<'END'
step 50 of 100
 4: iotimes: stall: rank=4 host=n1 seconds=30.0 writes=1 iteration=0 phase=between kind=iteration part=- name=
[1,4]<stderr>:iotimes: stall: rank=4 host=n1 seconds=31.5 writes=4 iteration=50 phase=flush kind=species part=0 name=e
[5] iotimes: stall: rank=5 host=n1 seconds=30.0 writes=1 iteration=50 phase=prepare kind=field part=1 name=a rank=9\tb
END
is "stall lines are read through launchers' labels, the latest of each rank" \
    "$(iotimes status --format csv job.log | sed 1d | paste -s -d'|' -)" \
    "4,1,50,species,e,0,flush,4,31500,31500,,0|5,1,50,field,a rank=9${tab}b,1,prepare,1,30000,30000,,0"
like "they join the traces' groups" "$(iotimes status hung job.log)" '^  ranks 0-1,3-4 \(4\)$'
echo 'step 50 of 100' >quiet.log
refused "a log without any is refused" 1 'neither a trace nor a stall line' status quiet.log

iotimes export --format chrome "$fixture" -o trace.json
valid_json "the export for Perfetto is JSON" trace.json
like "its slices are in microseconds, on aligned clocks" "$(cat trace.json)" \
    '"ph":"X","pid":2,"tid":1,"ts":56000,"dur":9000,"cat":"phase","name":"flush","args":\{"name":"E","part":"0","bytes":1000001\}'
like "a field encloses its phases" "$(cat trace.json)" '"pid":1,"tid":1,"ts":50000,"dur":44000,"cat":"field","name":"E"'
like "ranks are named" "$(cat trace.json)" '"pid":2,.*"process_name","args":\{"name":"rank 1"\}'
unlike "and none has pid 0, which is the kernel's" "$(cat trace.json)" '"pid":0'
sed 's/clock_offset_us=5000000/clock_offset_us=9000000/' "$fixture/trace.1.txt" >early.txt
unlike "no time is negative when another rank began first" \
    "$(answer iotimes export --format chrome "$fixture/trace.0.txt" early.txt)" '"ts":-'
printf '%s\n' '1 Enter region a' '1 Enter region b' '1 Leave region a' '1 Leave region b' | lay_out >overlap.txt
is "a region that does not nest becomes an asynchronous pair" \
    "$(iotimes export --format chrome overlap.txt | sed -n 's/.*"ph":"\([beX]\)".*/\1/p' | xargs)" "b e X"
done_testing
