#!/bin/sh
# The report's and the export's figures, worked out from the traces by hand.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

sample=${IOT_SAMPLES-}/picongpu-iteration-50.txt
if [ -f "$sample" ]; then
    is "PIConGPU's published trace has these phases" "$(table phase 1,2 "$sample")" \
        "open,53 setup,37 prepare,115 flush,411 other,6 close,136"
    is "its time comes from timestamps, not deltas" "$(member ms "$sample")" 758
    is "it wrote these bytes" "$(member bytes "$sample")" 171966464
    is "its one finding is its empty slices" "$(table finding 1-4 "$sample")" empty-slices,0,e,157
else
    skip "PIConGPU's published trace" "needs samples"
fi

# Rank 1 takes 121 ms a dump. It spends 4 ms in the program while rank 0 is still writing.
is "output lasts while any rank is in it" "$(member ms "$fixture"/trace.*)" 250
is "bytes are those of the traced ranks" "$(member bytes "$fixture"/trace.*)" 32000004
is "MB/s is the one over the other" "$(member mb_per_s "$fixture"/trace.*)" 128
is "a summary of more ranks gives theirs" "$(member ms "$fixture") $(member bytes "$fixture")" "258 64000008"
is "phases are means, with their extremes" "$(table phase 1,2,4-7 "$fixture"/trace.*)" \
    "open,20,20,0,20,0 setup,14,14,0,14,0 prepare,33,30,0,36,1 flush,123,122,0,124,1 other,8,8,0,8,0 close,40,40,0,40,0"
is "a field's row has its phases, writes, bytes and MB/s" "$(table name 1-10 --name E "$fixture")" \
    field,E,88,4,21,57,6,12,12000004,136.3637
is "--by iteration has the time and the slowest rank of each" "$(table iteration 1,5,6,13 "$fixture")" \
    "0,1,125,16000002 100,1,125,16000002"
is "--by rank has each rank's sums" "$(table rank 1-3,10 "$fixture")" \
    "0,2,234,16000002 1,2,242,16000002"
is "--by component has each component" "$(table component 2-5,8 --name E "$fixture")" \
    "E,0,7,19,4000004 E,1,7,19,4000000 E,2,7,19,4000000"
is "--by slice has each slice" "$(table slice 2-5,8 --name e "$fixture")" e,0,12,40,16000000
is "regions come from traces where there is no summary" "$(table region 2-4 "$fixture"/trace.*)" \
    "step,4,80 push,4,60"

is "--rank filters" "$(member ms --rank 0 "$fixture")" 234
is "--iteration filters, by open ranges too" "$(member ms --iteration 1- "$fixture")" 125
is "--name filters, by patterns too" "$(member bytes --name '/log/*' --name e "$fixture")" 20000000
for command in report export timeline; do
    refused "a name that matches nothing fails $command, with those that exist" 1 \
        "nothing is called 'b': the run has field E, species e, dataset /log.*; region step, region push\$" \
        $command --name b "$fixture"
done
refused "it cannot pass a threshold" 1 "nothing is called 'b': .*format-1 has field E" \
    diff --threshold 10 --name b "$fixture" "$fixture"
refused "a summary's names are offered too" 1 'has field E' report --name b "$fixture/summary.csv"
run iotimes report --name b --name E "$fixture"
like "beside one that matches, it gets a warning" "$status $stderr" "^0 iotimes: warning: nothing is called 'b'"
refused "so are the iterations" 1 '--iteration 7 matches nothing: the run has traces of iterations 0, 100$' \
    report --iteration 7 "$fixture"
refused "and the ranks" 1 '--rank 3 matches nothing: the run has traces of ranks 0, 1$' export --rank 3 "$fixture"
sed '/Beginning iteration 100/,$d' "$fixture/trace.1.txt" >short.txt
like "filters that nothing passes together say so" \
    "$(iotimes report --rank 1 --iteration 100 "$fixture/trace.0.txt" short.txt)" 'No dump passes the filters'

run iotimes report "$fixture"
is "the report opens with the command" "$(echo "$stdout" | sed 1q)" "./simulation '\"state\": \"running\"'"
text=$(echo "$stdout" | tr -s '\n ' ' ')
like "then gives the job in a sentence, and then the findings" "$text" \
    'Output took 258 ms for 64,000,008 bytes in 2 dumps: 248 MB/s, and 12% of the 2.10 s run\..* Findings Nothing stands out\.'
like "it says what that covers" "$text" "summary covers 4 of 4 ranks, and the traces 2.*time is the slowest rank's"
like "and does not vouch for ranks that it has not seen" "$(iotimes report "$fixture"/trace.* | xargs)" \
    'The traces cover 2 of 4 ranks. The figures leave out .* Nothing stands out on the ranks that are covered'

iotimes export --format csv "$fixture" >wide.csv
sed 's/,0,,,,1$//' wide.csv >all.csv
is "the export has its columns" "$(sed 1q wide.csv)" \
    rank,iteration,kind,name,part,phase,start_ms,duration_ms,bytes,thread,api,file,read_bytes,calls
is "its bytes add up, although 3 does not divide the field's" \
    "$(($(sed -n 's/.*,\([0-9][0-9]*\)$/\1/p' all.csv | paste -s -d+ -)))" 32000004
unlike "only flush rows have bytes" "$(sed 1d all.csv | grep -v ',flush,')" '[0-9]$'
is "ranks are aligned by their clocks' offsets" "$(grep ',100,iteration,,,open,' all.csv | xargs)" \
    "0,100,iteration,,,open,1716472985040,10, 1,100,iteration,,,open,1716472985040,10,"
like "a note does not end a phase" "$(cat all.csv)" '^0,0,species,e,0,flush,[0-9]+,20,4000000$'
like "a dataset gets the name that follows it" "$(cat all.csv)" \
    "^0,0,dataset,\"/log/=a, \"\"b\"\"${tab}c\",0,flush,[0-9]+,8,1000000\$"

printf '%s\t0\t%s\n' 1716472984000.000001 'Beginning iteration 18446744073709551615' \
    1716472984000.000003 'Begin write field x: 9007199254740991 bytes for 1 cells' \
    1716472984000.5 'Component 0 flush' 1716479999999.999999 'Component 0 end' \
    1716480000000.000001 Done. >fine.txt
is "nanoseconds, long iteration numbers and huge sizes are exact" \
    "$(iotimes export fine.txt | sed 1d | cut -d, -f2,7-9 | xargs)" \
    "18446744073709551615,1716472984000.000001,0.000002, 18446744073709551615,1716472984000.000003,0.499997, 18446744073709551615,1716472984000.5,7015999.499999,9007199254740991 18446744073709551615,1716479999999.999999,0.000002,"

printf '17164729840%s\t0\t%s\n' 00 'Beginning iteration 1' 10 'Begin write field a: 10 bytes for 1 cells' \
    10 'Component 0 flush' 05 'Beginning iteration 2 [thread 1]' 06 'Begin write field b [thread 1]' \
    06 'Component x y flush: 7 bytes [thread 1]' 30 'Component 0 end' 30 Done. \
    46 'Done. [thread 1]' >threads.txt
is "threads keep their own phases" "$(iotimes export threads.txt | grep ,flush, | cut -d, -f4,8-10 | xargs)" \
    "a,20,10,0 b,40,7,1"

lay_out >regions.txt <<'END'
1 Enter region a
2 Enter region a
4 Enter region b
8 Leave region a
16 Leave region a
32 Leave region b
0 Leave region never
END
is "regions may recur and overlap" "$(table region 2-4 regions.txt)" "b,1,28 a,2,15"

lay_out >notes.txt <<'END'
5 mesh
20 solve
6 mesh
0 finished
END
is "free-form lines get time by description" "$(table description 1-3 notes.txt)" "solve,1,20 mesh,2,11"
is "and are exported" "$(iotimes export notes.txt | grep -c ',note,')" 3

views() {
    iotimes report --mpi counts "$fixture" &&
        iotimes report --format json --by iteration,rank,slice "$fixture" &&
        iotimes export fine.txt &&
        iotimes export --format chrome "$fixture" &&
        iotimes timeline "$fixture" &&
        iotimes diff "$fixture" threads.txt &&
        iotimes status "$fixture"
} 2>&1
answer views >expected
for awk in $(awks); do
    with_awk "$awk" views >got 2>&1
    ok "every view is the same under $awk" alike expected got
done
done_testing
