#!/bin/sh
# The time model on scripted traces of the API and of PIConGPU, and on scripted summaries.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# dump ITERATION MS PAUSE [FIELD [NOTE]] prints a dump of 1 MB.
dump() {
    printf '%s\n' "0 Beginning iteration $1" "0 Begin write field ${4:-E}: 1000000 bytes for 1 cells" \
        "$2 >Component 0 flush" '0 >Component 0 end' ${5:+"0 $5"} "$3 Done."
}

mkdir turns
for rank in 0 1 2 3; do
    { dump 0 400 2000 && dump 1 400 0; } | ahead=$((400 * rank)) lay_out | as_rank $rank 4 >turns/trace.$rank.txt
done
is "ranks that take turns add up" "$(members 'ms bytes dumps mb_per_s output_share' turns)" "3200 8000000 2 2.5 0.8"
is "in each dump" "$(table iteration 1,4,6 turns)" "0,4,1600 1,4,1600"
is "and a name is no quicker than the job" "$(table name 2,3,10 turns)" E,800,2.5

# on_thread K AHEAD
on_thread() {
    ahead=$2 lay_out | sed "s/\$/ [thread $1]/"
}
{ dump 0 100 0 | lay_out && dump 0 200 0 B | on_thread 1 50; } | as_rank 0 1 >threads.txt
is "threads that overlap count once, and one dump" "$(members 'ms dumps background_ms' threads.txt)" "250 1 150"
is "their phases add up to that" "$(table phase 1-3 threads.txt | tr ' ' '\n' | grep flush)" flush,250,1
like "which is said" "$(iotimes report threads.txt | tr -s '\n ' ' ')" 'Threads overlapped, so a time by phase'
like "background time is told" "$(words threads.txt)" '150 ms was in the background'
echo '# main thread=1' >>threads.txt
is "it is what the main thread did not do" "$(member background_ms threads.txt)" 50

{
    for step in 0 1; do
        printf '%s\n' '0 Begin write field W: 500 bytes for 1 cells' '30 >Component 0 flush' '970 >Component 0 end'
    done | on_thread 1 10
    { dump 0 100 900 && dump 1 100 0; } | lay_out
} | as_rank 0 1 >worker.txt
is "a worker that rests is not in output" "$(members 'ms bytes dumps' worker.txt)" "200 2001000 2"
is "its bytes belong to the open dump" "$(table iteration 1,13 worker.txt)" "0,1000500 1,1000500"

for step in 0 1 2 3 4 5 6 7; do
    dump $step 10 100
    [ $((step % 4)) != 0 ] || dump $step 900 100 checkpoint
done | lay_out | as_rank 0 1 >streams.txt
is "only dumps of the same names are compared" "$(member dumps streams.txt) $(findings streams.txt)" "10 none"
{ dump 0 10 9 && dump 0 900 9 c && dump 1 10 9 && dump 1 900 9 c && dump 2 800 9 && dump 2 900 9 c; } |
    lay_out | as_rank 0 1 >slow.txt
is "and those are" "$(table finding 1,4,6 slow.txt)" slow-iteration,790,2

dump 0 100 0 | lay_out | as_rank 0 1 >good.txt
{ dump 0 100 9 && dump 1 10 0 E 'Output failed: No space left'; } | lay_out | as_rank 0 1 >failed.txt
is "a failed dump has time and no bytes" "$(members 'dumps failed_dumps bytes ms' failed.txt)" "1 1 1000000 110"
is "in its row" "$(table iteration 1,2,13,14,16 failed.txt)" "0,true,1000000,10,0 1,false,0,,1"
is "in its names" "$(table name 2,9 failed.txt)" E,1000000
is "and in the export" "$(iotimes export failed.txt 2>/dev/null | grep ,flush, | cut -d, -f9 | xargs)" "1000000 0"
like "the finding has the reason" "$(table finding 1- failed.txt)" '^failed,0,.*iteration 1.*No space left'
is "diff leaves it out" "$(iotimes diff --format csv good.txt failed.txt 2>/dev/null | grep -E '^failed.*(output|E,flush)' |
    cut -d, -f8,9 | xargs)" "100,0 100,0"
sed '/Beginning iteration 0/,/Done/d' failed.txt >worse.txt
refused "and has nothing to compare if all failed" 1 'worse.txt has 1 failed dump' diff good.txt worse.txt

printf '%s\n' '1 Beginning iteration 0' '5 Begin write species e' '0 >slice 0 prepare: 8 bytes for 1 particles from offset 0' \
    '20 >slice 0 flush' '300 >slice 0 end' '0 >slice 1 prepare: 8 bytes for 1 particles from offset 1' \
    '20 >slice 1 flush' '2 >slice 1 end' '70 Begin write field B: 0 bytes for 0 cells' '0 Done.' | lay_out >picongpu.txt
is "PIConGPU prepares a slice before its line, and flushes a field without cells at once" \
    "$(table name 2,4-7 picongpu.txt)" "e,5,300,40,2 B,0,0,70,0"
is "the export agrees" "$(iotimes export picongpu.txt | grep -E ',(300|70),' | cut -d, -f4-6 | xargs)" "e,1,prepare B,,flush"
as_rank 0 1 <picongpu.txt >api.txt
is "the same lines from the API keep their meaning" "$(table name 2,4-7 api.txt)" "e,5,0,40,302 B,70,0,0,0"

# titled PAUSE ITERATION prints two dumps, a title line, and another dump.
titled() {
    { dump 100 10 20000 && dump 200 10 "$1" && echo '# title' && dump "$2" 10 0; } | lay_out |
        sed 's/^# title/timestamp difftime description/'
}
is "a second writer's title line is no restart" "$(titled 5 200 | members 'restarts dumps' -)" "0 3"
is "one that goes back to an earlier step is" "$(titled 5 100 | member restarts -)" 1
is "and so is one after hours" "$(titled 9000000 300 | member restarts -)" 1

# Of 4 ranks, rank 0 wrote 3 dumps of 1 MB, while the others spent $1 s in MPI.
summary() {
    cat <<END
kind,name,phase,calls,bytes,ranks,mean_s,min_s,min_rank,max_s,max_rank,count,max_bytes,max_bytes_rank,of,iteration,stream,start_s,end_s
run,,total,4,0,4,2,2,0,2,0,,,,,,,,
run,,output,3,0,4,0.3,0,1,1.2,0,,,,,,,,
dataset,/a,flush,3,3000000,1,1.2,1.2,0,1.2,0,,3000000,0,,,,,
dataset,/in,read,4,500,4,0.1,0.1,0,0.1,0,,,,,,,,
api,/a,hdf5 write,3,3000000,1,1.2,1.2,0,1.2,0,,,,dataset,,,,
mpi,total,total,12,0,4,$(($1 * 3 / 4)).75,0,0,$1,1,,,,,,,,
job,,total,,,4,2,,,,,,,,,,,1716472984,1716472986
job,,output,3,3000000,4,1.2,1.2,,$2,,,,,,,,,
job,,read,,500,4,0.25,,,,,,,,,,,,
job,,background,,,4,0,,,,,,,,,,,,
job,,program,,,4,0.03,,,,,,,,,,,,
job,,failed,0,,4,0,,,,,0,,,,,,,
dump,o#.h5,whole,1,1000000,1,0.1,,,0.1,0,1,,,,0,0,1716472984.1,1716472984.2
dump,o#.h5,whole,1,1000000,1,1.0,,,1.0,0,1,,,,1,0,1716472984.3,1716472985.3
dump,o#.h5,whole,1,1000000,1,0.1,,,0.1,0,1,,,,2,0,1716472985.5,1716472985.6
END
}
mkdir job
summary 1 1.2 >job/summary.csv
lay_out </dev/null | as_rank 3 4 >job/trace.3.txt
is "the summary has the job, although the traced rank wrote nothing" \
    "$(members 'source ms bytes dumps run_ms output_share read_ms read_bytes program_ms' job)" \
    '"summary" 1200 3000000 3 2000 0.6 250 500 30'
is "and its names" "$(table name 2,10-13 job)" "/a,2.5,hdf5,0,0 /in,,,100,500"
is "its dumps need no traces" "$(table iteration 1,3,6,7 job/summary.csv)" \
    "0,1716472984100,100, 1,1716472984300,1000, 2,1716472985500,100,"
is "nor do these findings" "$(table finding 1,2,4 job/summary.csv)" "one-writer,0,750 slow-iteration,,450"
summary 0 1.5 | sed '/^mpi/s/0\.75/0.001/' >alone.csv
is "one writer is no finding if the others did not wait" "$(findings alone.csv)" slow-iteration,,
like "an upper bound that is far off is told" "$(words alone.csv)" 'may have taken up to 1.50 s'
like "a trace without output is not called healthy" "$(words job/trace.3.txt)" \
    'No output was seen on the ranks that are covered.*Findings None, since no output was seen'
printf '%s\n' '{"format": 1, "command": ["./a", "b c", "\u001b[2J\\", "]"], "start": "2024-05-23T14:03:04.135Z"}' >job/run.json
is "the command stays text, above its start" "$(iotimes report job | sed 2q)" \
    "./a 'b c' '\\x1b[2J\\' ']'
  Started 2024-05-23 14:03:04 UTC, as run scripted."
done_testing
