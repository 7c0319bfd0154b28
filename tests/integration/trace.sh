#!/bin/sh
# The lines of a trace: their words, times and escapes.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

drive 'clock; init; +82; iteration_begin 50; +53; field_begin E 25165824 2097152
component_prepare 0; +5; component_flush 0; +13; component_end 0; +1; species_begin e
+30; slice_prepare 1 52428800 1310720 18446744073709551615; +31; slice_flush 1; +77; slice_end 1
+3; species_flush; +1; species_end; event 12%20cells; iteration_close; +136; iteration_end; finalize'
is "each call writes PIConGPU's line" "$(events)" "\
1716472984082>0>Beginning iteration 50
1716472984135>53>Begin write field E: 25165824 bytes for 2097152 cells
1716472984135>0>>Component 0 prepare
1716472984140>5>>Component 0 flush
1716472984153>13>>Component 0 end
1716472984154>1>Begin write species e
1716472984184>30>>slice 1 prepare: 52428800 bytes for 1310720 particles from offset 18446744073709551615
1716472984215>31>>slice 1 flush
1716472984292>77>>slice 1 end
1716472984295>3>>Flush species e
1716472984296>1>>Finished flush species
1716472984296>0>12 cells
1716472984296>0>Closing iteration 50
1716472984432>136>Done."
is "the first line is the header" "$(sed -n 1p $latest/trace.0.txt | tr '\t' '>')" \
    'timestamp>difftime>description'
like "the second names the run" "$(sed -n 2p $latest/trace.0.txt)" \
    "^# iotimes format=1 run=$(readlink $latest) rank=0 size=1 host=[^ ]+ clock_offset_us=0\$"
is "the last counts the events" "$(tail -n 1 $latest/trace.0.txt)" '# end events=14 dropped=0'
is "nothing is warned of" "$status $stderr" "0 "
is "a phase's total is the time to the next line" "$(summary field,E,flush calls bytes mean_s)" \
    '1 25165824 0.013000000'
is "a species' flushes are its slices' and its own" "$(summary species,e,flush calls bytes mean_s)" \
    '2 52428800 0.078000000'
is "dump time runs from the first line to the last" "$(summary run,,output calls mean_s)" \
    '1 0.350000000'
is "the rest is between" "$(summary iteration,,between mean_s)" 0.082000000

fractions='clock; init; +0.9; event a; +0.2; event b; event c; event d; +0.899999; event e
+0.000001; event f'
drive "$fractions"
is "deltas are differences of the printed timestamps, so they add up" "$(events | xargs)" \
    "1716472984000>0>a 1716472984001>1>b 1716472984001>0>c 1716472984001>0>d \
1716472984001>0>e 1716472984002>1>f"
drive IOTIMES_PRECISION=us "$fractions"
is "microseconds are three decimals" "$(events | sed -n '2p;5p' | xargs)" \
    '1716472984001.100>0.200>b 1716472984001.999>0.899>e'
drive IOTIMES_PRECISION=ns "$fractions"
is "nanoseconds are six" "$(events | tail -n 2 | xargs)" \
    '1716472984001.999999>0.899999>e 1716472984002.000000>0.000001>f'
drive IOTIMES_TIMESTAMP=iso IOTIMES_PRECISION=us "$fractions"
is "the readable form is UTC" "$(events | sed -n 2p)" '2024-05-23T14:03:04.001100Z>0.200>b'

drive 'clock; init; +10; event a; +-5; event b; +7; event c; +86400000; event d'
is "a clock that goes back gives no negative delta" "$(events | cut -d '>' -f 2 | xargs)" \
    '0 0 2 86400000'

drive 'clock; +-1716472984000; init; event a; +5; event b'
is "a clock may start at 0" "$(events | xargs)" '0>0>a 5>5>b'

drive 'init; event a%0Ab%09c%5Cd%1Be%0D; field_begin %20x%20y%20 1 2; event z%20[thread%202]
species_begin %C3%A9lectron'
is "users' text stays on its line" "$(descriptions)" 'a\nb\tc\\d\x1be\r
Begin write field \x20x y\x20: 1 bytes for 2 cells
z \x5bthread 2]
Begin write species électron'

drive 'init; event Done.; event Component%201%20flush; event Enter%20region%20x; event %23%20end
event note:%20x; event; event slice%20count%20is%203; event Almost%20Done.'
is "only notes that would read as other lines are marked" "$(descriptions | tr '\n' '|')" \
    "note: Done.|note: Component 1 flush|note: Enter region x|note: # end|note: note: x|note: |\
slice count is 3|Almost Done.|"

regions='init; region_begin a; iteration_begin 1; region_end NULL; iteration_end'
drive "$regions"
is "level 1 leaves regions out of the trace" "$(descriptions | xargs)" 'Beginning iteration 1 Done.'
drive IOTIMES_LEVEL=2 "$regions"
is "level 2 has them" "$(descriptions | xargs)" \
    'Enter region a Beginning iteration 1 Leave region a Done.'
drive IOTIMES_LEVEL=0 "$regions; finalize"
is "level 0 makes no file" "$status $(existing iotimes-out)" "0 none"

drive IOTIMES_LEVEL=0 'clock; init; iteration_begin 1; iteration_end; set_level 1; level
iteration_begin 2; +5; set_level 0; +100; iteration_end; set_level 1; iteration_begin 3; +1
iteration_end; set_level 7; status'
is "the level can be changed while running" "$(descriptions | xargs)" \
    'Beginning iteration 2 Beginning iteration 3 Done.'
is "a wrong level is refused" "$(words "$stdout") $(warnings)" '1 -1 1'
ok "a pause inside a dump leaves a gap" grep -q '^# gap thread=0 reason=paused' $latest/trace.0.txt
is "and is not counted as its phase" "$(summary iteration,,open mean_s)" 0.006000000

{
    echo 'clock; init'
    seq 4100 | sed 's/.*/species_begin s&; +1; species_flush/'
} >many
drive - <many
is "names past the cap are still right in the trace" "$(descriptions | tail -n 1)" '>Flush species s4100'
is "and are totalled as (other), with one warning" \
    "$(summary 'species,(other),setup' calls mean_s) $(warnings)" '4 0.004000000 1'

for clock in auto system counter; do
    before=$(date +%s)
    drive IOTIMES_CLOCK=$clock 'init; event a; sleep 30; event b'
    after=$(date +%s)
    stamp=$(events | sed -n '2s/...>.*//p')
    delta=$(events | sed -n 2p | cut -d '>' -f 2)
    ok "the $clock clock gives UNIX time" test "$before" -le "$stamp" -a "$stamp" -le "$after"
    ok "and milliseconds" test "$delta" -ge 29 -a "$delta" -le $(((after - before + 1) * 1000))
done

drive 'event a; clock; status; init'
is "a clock that comes too late is refused" "$stdout $(warnings)" '-1 1'

done_testing
