#!/bin/sh
# summary.csv over all ranks of a real job, and the ranks that `slowest` picks from it.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"
need mpi
[ "$IOT_N" -ge 2 ] || [ "$IOT_N" = -1 ] || skip_all "needs N of at least 2"

drive_ranks 5 IOTIMES_PER_RANK=1 'clock; mpi_init
@0 region_begin a; @0 +10; @0 region_end a; @0 region_begin b; @0 +1; @0 region_end b
@1 region_begin b; @1 +7; @1 region_end b; @1 region_begin a; @1 +30; @1 region_end a
@3 region_begin only3; @3 +2; @3 region_end NULL; @4 region_begin b; @4 +1; @4 region_end b'
spread='calls ranks mean_s min_s min_rank max_s max_rank'
is "ranks may have regions in different orders" "$(summary region,a,total "$spread")" \
    '2 2 0.020000000 0.010000000 0 0.030000000 1'
is "ties go to the lowest rank" "$(summary region,b,total "$spread")" \
    '3 3 0.003000000 0.001000000 0 0.007000000 1'
is "a region of one rank is there" "$(summary region,only3,total ranks max_rank)" '1 3'
is "a rank with none is covered" "$(summary run,,total ranks)" 5
is "per-rank detail comes on request, in rank order" "$(grep -e ,b, -e ^rank $latest/ranks.csv)" "\
rank,kind,name,phase,calls,bytes,count,seconds
0,region,b,total,1,0,,0.001000000
1,region,b,total,1,0,,0.007000000
4,region,b,total,1,0,,0.001000000"

field() {
    echo "field_begin $1 1000 10; component_prepare 0; $2; component_flush 0; barrier; component_end 0"
}
dump="iteration_begin 1; $(field E); $(field B '@5 sleep 400'); iteration_close; iteration_end"
drive_ranks 6 IOTIMES_MAX_FILES=2 "mpi_init; $dump; $dump"
is "a rank that sleeps before a flush has its shortest time and longest lead" \
    "$(summary field,B,flush min_rank max_lead_rank bytes) $(traced)" '5 5 12000 0 1'
is "and the longest prepare" "$(summary field,B,prepare max_rank)" 5
is "there is no per-rank detail unasked" "$(cd $latest && echo *.csv)" summary.csv

drive_ranks 6 IOTIMES_MAX_FILES=2 IOTIMES_RANKS=slowest "mpi_init; $dump; $dump"
like "slowest traces that rank, and one more" "$(traced)" '^[0-4] 5$'
is "with all its events" "$(tail -n 1 $latest/trace.5.txt)" '# end events=22 dropped=0'

# slowest DESCRIPTION RANK SCRIPT, on scripted clocks.
slowest() {
    drive_ranks 4 IOTIMES_MAX_FILES=1 IOTIMES_RANKS=slowest "clock; mpi_init; $3"
    is "$1" "$(traced)" "$2"
}
slowest "a rank that is late before the dump is picked" 2 \
    '@2 +90; iteration_begin 1; +90; @2 +-90; field_begin E 8 1; component_flush 0; +5; iteration_end'
slowest "so is one that writes longest on its own" 3 \
    'iteration_begin 1; field_begin E 8 1; component_flush 0; +5; @3 +50; iteration_close; +50; @3 +-50
    iteration_end'
empty='@0 field_begin E 8 1; @1 field_begin E 9 1; @2 field_begin E 0 0; @3 field_begin E 8 1
component_flush 0; +50; @2 +-50; @1 +1; component_end 0; +1; @1 +-1; @2 +50'
slowest "an empty rank that waits for the others is not" 1 \
    "iteration_begin 1; $empty; $empty; $empty; iteration_end"

{
    echo 'clock; mpi_init; iteration_begin 1'
    seq 150000 | sed 's/.*/component_end &/'
} >calls
drive_ranks 2 IOTIMES_MAX_FILES=1 IOTIMES_RANKS=slowest - <calls
kept=$(events | wc -l)
is "slowest keeps the latest events" "$(descriptions | tail -n 1)" '>Component 150000 end'
is "and counts those that it let go" "$(grep '^# gap' $latest/trace.0.txt)" \
    "# gap thread=0 reason=discarded events=$((150001 - kept))"
is "the first that it kept has its time" "$(events | head -n 1 | cut -d '>' -f 1,2)" '1716472984000>0'

{
    echo 'clock; mpi_init'
    seq 3000 | sed 's/.*/@0 region_begin a&; @1 region_begin b&; +1; region_end NULL/'
} >calls
drive_ranks 2 - <calls
is "the summary keeps 4,096 names, and adds up the rest" \
    "$(grep -c '^region,[ab]' $latest/summary.csv) $(summary 'region,(other),total' calls mean_s)" \
    '4096 1904 0.952000000'

drive_may_fail=yes
drive IOTIMES_FLUSH_MS=0 'clock; init; iteration_begin 1; field_begin B; component_prepare 0; sleep 1200
component_flush 0 8; kill'
is "a trace that is one write further than the node's file, in the same millisecond, tells the place" \
    "$(iotimes status --format csv | sed 1d | cut -d , -f 5-8)" B,0,flush,1
drive_ranks 3 'clock; mpi_init; region_begin a; +5; mpi_summary; barrier; die'
is "a summary asked for mid-run outlives a kill" "$(summary region,a,total ranks mean_s)" '3 0.005000000'
like "as does run.json" "$(cat $latest/run.json)" '"state": "running"'

done_testing
