#!/bin/sh
# Loops, and the stages, steps, layers, sub-models and counts of a simulation.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

drive 'clock; init; loop_begin push; +6; loop_chunks 1000; loop_chunks 2000; loop_end
loop_begin NULL; +2; loop_end; set_level 0; loop_begin push; +9; loop_chunks 1; loop_end; print_loops'
is "loops have a table per thread, and an unnamed one its function's name" \
    "$(squeezed "$stdout" | sed -n '1,5p;7p')" "\
Loops, thread 0
calls chunks total ms ns/chunk share loop
1 3000 6.000 2000.0 75.0% push
1 0 2.000 - 25.0% call
2 3000 8.000 2666.7 100.0% (total)
Loops, all threads"
is "chunks are the summary's count" "$(summary loop,push,total calls bytes count)" '1 0 3000'

simulation='clock; init; +100; simulation_begin
step_begin 7; layer_begin move; +1; layer_end; +2; step_count prey 30; step_count prey 3; step_end
step_begin 8; submodel_begin chem
  step_begin 0; layer_begin move; +4; layer_end; step_count ions 5; step_end; step_begin 1; +8; step_end
submodel_end; layer_begin move; +16; layer_end; layer_begin move; +32; layer_end; step_end
simulation_end; +1000'
drive "$simulation; step_seconds 7; step_seconds 8; step_seconds 0; step_counted prey
total_seconds simulation NULL before; total_seconds simulation NULL during
total_seconds simulation NULL after; total_seconds layer move NULL; total_seconds layer chem/move NULL
total_calls step step NULL; total_calls step chem/step NULL; total_seconds submodel chem total"
is "the program can read it all" "$(words "$stdout")" '3 60 0 33 100 63 1000 49 4 2 2 12'
is "steps.csv has a row per step, and gains columns as names appear" "$(cat $latest/steps.csv)" "\
step,start_s,seconds,layer:move,count:prey,layer:chem/move,count:chem/ions,submodel:chem
7,0.100000000,0.003000000,0.001000000,33,,,
8,0.103000000,0.060000000,0.048000000,,0.004000000,5,0.012000000"
is "nothing is warned of" "$status $stderr" "0 "

drive IOTIMES_PRINT=stdout "$simulation; finalize"
tables=$(squeezed "$stdout")
like "a setting prints the stages at the end" "$tables" '^1 63.000 63.000 5.4% simulation: during$'
like "the steps" "$tables" '^2 63.000 31.500 5.4% step$'
like "the longest of them" "$tables" '^- 60.000 - - step 8, the longest'
like "and the counts" "$tables" '^2 33 16.5 33 prey$'
drive "$simulation; print_steps"
like "a call prints them at any time" "$(squeezed "$stdout")" '^2 63.000 31.500 5.4% step$'

drive 'clock; init; +5; step_begin 1; layer_begin a; +1; step_begin 2; +2; step_end; layer_end; status'
is "a step that is not ended ends with the next" "$(cut -d, -f1,3,4 $latest/steps.csv | xargs)" \
    'step,seconds,layer:a 1,0.001000000,0.001000000 2,0.002000000,'
is "each misuse gets its warning" "$stdout $(warnings)" '-1 2'
is "the first step starts the simulation" "$(summary simulation,,before mean_s)" 0.005000000

drive 'clock; init; step_begin 1; layer_begin NULL; status; +1; step_end; +1; step_seconds 1'
is "a layer without a name is ignored, and needs no end" "$(words "$stdout") $(warnings)" '-1 1 1'

for case in none: metadata:run.json totals:'run.json summary.csv' steps:'run.json steps.csv summary.csv'; do
    drive IOTIMES_LOG="${case%%:*}" "$simulation; finalize"
    is "IOTIMES_LOG=${case%%:*} writes its files" "$(cd $latest && echo *)" "$(words "${case#*:} trace.0.txt")"
done
drive IOTIMES_LOG=metadata 'init; finalize'
unlike "metadata alone has no totals" "$(cat $latest/run.json)" '"totals"'
drive IOTIMES_LOG=none IOTIMES_RANKS=none "$simulation; step_seconds 8"
is "with nothing written, steps can still be read" "$stdout" 60
is "and there is no folder" "$status $(existing iotimes-out)" "0 none"

done_testing
