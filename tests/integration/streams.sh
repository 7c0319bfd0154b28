#!/bin/sh
# The file that a program names for a dump sets its stream.
# shellcheck source=tests/integration/announced.sh
. "$(dirname "$0")/announced.sh"

solver=$IOT_BUILD/tests/integration/solver

# dump NUMBER FILE MS [RANK] prints the script of one; a file of - is not named.
dump() {
    for call in "iteration_begin $1" "iteration_file $2" 'field_begin u 100 1' 'component_flush 0' "+$3" iteration_end; do
        [ "$call" = 'iteration_file -' ] || echo "${4:+@$4} $call"
    done
}

# Each dump's iteration, ranks, bytes and pattern.
dumps() {
    both "$1" "$2" table iteration 1,4,13,18
}

run "$solver" unnamed
is "a checkpoint that names no file is taken for a slow plot" "$status $(findings $latest)" "0 slow-iteration"
for command in env "$IOT_BUILD/tools/iotimes run"; do
    [ "$command" = env ] || have shared || continue
    rm -r iotimes-out
    # shellcheck disable=SC2086 # a command
    run $command "$solver" named
    is "with its file it is not, after ${command##*/}" \
        "$status $(warnings) $(findings $latest) $(findings $latest/trace.0.txt)" "0 0 none none"
    both "the restart has its bytes and rate" "7 7000000 1000000 2000 0.5" figures dumps bytes read_bytes read_ms read_mb_per_s
    like "and stands out in the traces alone" "$(figures $latest/trace.0.txt verdict)" 'but reading takes [3-5][0-9]% of the'
    both "the last step has two dumps" "$(seq 5 | sed 's/$/,150,plot.#.dat/' | xargs) 6,1200,checkpoint.#.dat 6,150,plot.#.dat" \
        table iteration 1,6,18
    is "each file has its bytes once" "$(table $latest file 1,2,6 | tr ' ' '\n' | grep '\.dat' | xargs)" \
        "checkpoint.#.dat,1,1000000 plot.#.dat,6,6000000"
done
rm -r iotimes-out
run "$solver" killed
is "a killed job's traces tell the same" "$(figures $latest dumps read_bytes) $(findings $latest)" "7 1000000 incomplete"

drive "clock; init; $(for i in 1 2 3 4; do dump $i "./plot$i.h5" $((i == 3 ? 900 : 10)) && dump $i 'état%0a.h5' 2000; done); finalize"
is "a plot that is slow among the plots is still found" \
    "$(iotimes report --format csv --by finding | sed 1d | cut -d , -f 1,4,6)" slow-iteration,890,3
is "the trace has the path and the pattern" "$(descriptions | sed -n 2,3p)" '>Iteration in file plot1.h5
>Iteration in stream plot#.h5'
is "and the export the path" "$(iotimes export | grep ',flush,.*plot' | cut -d , -f 12 | xargs)" "plot1.h5 plot2.h5 plot3.h5 plot4.h5"
like "also that for Perfetto" "$(iotimes export --format chrome)" '"name":"flush".*"file":"plot3.h5"'

drive 'clock; init; iteration_begin 1; +1; iteration_file E1; field_begin E 10 1; component_flush 0; +2
    iteration_file B1; field_begin B 20 1; component_flush 0; +4; read_begin u 1; +50; read_end; iteration_end
    iteration_begin 2; iteration_file E2; field_begin E 10 1; component_flush 0; +8
    iteration_file B2; event Output%20failed:; iteration_end; finalize'
dumps "the first of several files names the dump" "1,1,30,E# 2,1,0,E#"
is "each has its time and bytes, unless the dump fails" "$(table $latest file 1,2,5,6)" "B#,2,4,20 E#,2,11,10"

drive 'init; iteration_file early; status; iteration_begin 1; iteration_file NULL; status; iteration_end; finalize'
is "a file outside a dump, or none, is refused" "$(words "$stdout") $(warnings)" "-1 -1 2"

drive "clock; init; iteration_begin 1; iteration_file a1; $(seq 2100 | sed 's/.*/field_begin f& 1 1; component_flush 0/'); iteration_end
    iteration_begin 1; $(seq 2100 | sed 's/.*/field_begin f& 1 1; component_flush 0/'); iteration_file b1; iteration_end; finalize"
dumps "long dumps may name their files at either end" "1,1,2100,a# 1,1,2100,b#"

drive "clock; init; $(seq 1500 | sed 's/.*/iteration_begin &; iteration_file p&; +1; iteration_end; iteration_begin &; iteration_file c&; +3; iteration_end/'); finalize"
is "dumps that share rows keep to their streams" "$(awk -F, '$1 == "dump" { n[$2] += $4; s[$2] += $7; rows++ }
    END { print n["p#"], s["p#"], n["c#"], s["c#"], rows <= 1024 }' $latest/summary.csv)" "1500 1.5 1500 4.5 1"

if have mpi && { [ "$IOT_N" -ge 3 ] || [ "$IOT_N" = -1 ]; }; then
    drive_ranks 3 "clock; mpi_init
        $(dump 1 plot1 5 0; dump 1 state1 5 0; for rank in 1 2; do dump 1 - 5 $rank && dump 1 - 5 $rank; done)
        $(dump 2 plot2 5 0; dump 2 state2 5 0; dump 2 state2 5 1; dump 2 state2 5 2; dump 2 plot2 5 2)
        $(dump 3 state3 5 0; dump 3 plot3 5 1; dump 3 state3 5 1; dump 3 state3 5 2)
        $(dump 4 - 5 0; dump 4 plot4 5 1; dump 4 plot4 5 2)
        $(dump 5 on-a 5 0; dump 5 on-b 5 1; dump 5 on-c 5 2; dump 5 state5 5 2)"
    for source in $latest/summary.csv "$latest/trace.*.txt"; do
        all=$(table "$source" iteration 1,4,13,18 | tr ' ' '\n')
        is "ranks that name no file join those that do, in ${source##*/}" "$(echo "$all" | grep '^[14]' | xargs)" \
            "1,3,300,plot# 1,3,300,state# 4,3,300,plot#"
        is "ranks may leave a file out, or write them in another order" "$(echo "$all" | grep '^[23]' | xargs)" \
            "2,2,200,plot# 2,3,300,state# 3,1,100,plot# 3,3,300,state#"
        like "and may each name another for one dump" "$(echo "$all" | grep ^5 | xargs)" '^5,1,100,state# 5,3,300,on-[abc]$'
    done
else
    skip "the files of several ranks" "needs mpi and 3 traces"
fi
done_testing
