#!/bin/sh
# Traces of calls on plain files: dumps, logs, trifles and reads, in every view.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# in_round API PATTERN K
in_round() {
    printf '%s\n' "0 In $1 file $(echo "$2" | sed "s/#/$3/")" "0 In round $3 of $2"
}

# write PATTERN BYTES MS [NOTE...]
write() {
    echo "0 Begin write file $1"
    write_size=$2 write_ms=$3
    shift 3
    call "$write_ms" ">Component 0 flush: $write_size bytes" "$@"
}

# file API PATTERN K BYTES [MS [CLOSE_MS]] takes 2 + 10 + 3 ms in calls, unless told otherwise.
file() {
    in_round "$1" "$2" "$3"
    call 2 "Opening file $(echo "$2" | sed "s/#/$3/")"
    write "$2" "$4" "${5:-10}"
    call "${6:-3}" 'Closing file' 'File closed'
}

# log BYTES MS
log() {
    echo '0 In stdio file job.log'
    write job.log "$1" "$2"
}

# input NAME BYTES MS
input() {
    echo "0 In posix file $1" && call 1 "Opening input $1"
    echo "0 Begin read file $1" && call "$3" ">Component 0 read: $2 bytes"
    call 1 'Reading the file'
}

pause() {
    echo "$1 pause"
}

trace() {
    lay_out | as_rank "${1:-0}" "${2:-1}" 3
}

{
    input in.cfg 200 1
    printf '%s\n' '0 In posix file out' && call 4 'Begin write file (names and folders)'
    for k in 0 1 2; do log 50 1 && file stdio 'out/d #: x.txt' $k 100000 && log 50 1 && pause 500; done
} | trace >run.txt
is "a log and a folder make no dump, and their time and bytes count" \
    "$(members 'dumps ms bytes program_ms read_bytes' run.txt)" "3 55 300300 6 200"
is "the dumps have none of them" "$(table iteration 1,6,13 run.txt)" "0,15,100000 1,15,100000 2,15,100000"
is "a file's name is its pattern" "$(table name 1-3,8,9,11 run.txt)" \
    "file,out/d #: x.txt,30,3,300000,stdio file,job.log,6,6,300,stdio file,(names and folders),4,0,0,posix file,in.cfg,0,0,0,posix"
is "--name takes it" "$(members 'dumps bytes' --name 'out/d #*' run.txt)" "3 300000"
is "a log alone has no dump" "$(members 'dumps bytes' --name job.log run.txt)" "0 300"
is "--iteration leaves the log out" "$(members 'dumps bytes' --iteration 1 run.txt)" "1 100000"
is "the export has the true paths, and no iteration for a log" \
    "$(iotimes export run.txt | grep ,flush, | sed 3q | cut -d, -f2-4,9,11,12 | paste -s -d' ' -)" \
    ",file,job.log,50,stdio,job.log 0,file,out/d #: x.txt,100000,stdio,out/d 0: x.txt ,file,job.log,50,stdio,job.log"
iotimes export --format chrome run.txt >chrome.json
like "so has the one for Perfetto" "$(cat chrome.json)" '"name":"flush".*"api":"stdio","file":"out/d 2: x.txt"'
valid_json "which is JSON" chrome.json
like "the timeline knows the kind" "$(iotimes timeline run.txt)" '^N [0-9]+ \["file","job.log"\]$'
unlike "the reading of settings is not on the first screen" "$(words run.txt)" 'Reading'
like "but is there when asked for" "$(words --by name run.txt)" 'Reading \(ms\).* in.cfg 1 1 '
is "traces do not tell what was stored" "$(member stored_bytes run.txt)" null
refused "nor the layers" 1 '--by api needs the summary.*iotimes export' report --by api run.txt
refused "nor the files" 1 '--by file needs the summary.*--by name' report --by file run.txt

{ file stdio 'r#.bin' 0 100 && in_round mpi-io 'r#.bin' 0 && write 'r#.bin' 900000 5; } | trace >mixed.txt
is "a name's API is the outermost of those used" "$(table name 2,11 mixed.txt) $(member dumps mixed.txt)" "r#.bin,mpi-io 1"

{
    in_round posix 'o#' 0 && write 'o#' 64 1
    printf '%s\n' '9 pause' '0 Fold of 900 calls in turn: 9000000 ns' \
        '0 >Folded flush: 800 calls, 51200 bytes, 4000000 ns after 1000000 ns, file o#' '0 In stdio file job.log' \
        '0 >Folded flush: 100 calls, 700 bytes, 3000000 ns after 1000000 ns, file job.log'
} | trace >folded.txt
is "folded writes go to their files, in a round or not" "$(table name 2,8,9 folded.txt) $(table iteration 13 folded.txt)" \
    "o#,801,51264 job.log,100,700 51264"

{
    printf '%s\n' '1 Beginning iteration 7' '0 Begin write file raw.#' '8 >Component 0 flush: 9000 bytes' '0 >Component 0 end'
    echo '0 Done.'
} | trace >stand-in.txt
is "a plain write stands in for a field" "$(table name 1-3,9 stand-in.txt) $(member dumps stand-in.txt)" "file,raw.#,8,9000 1"

# dumps_of COMMANDS prints the dumps and failed dumps of a trace in which they run once for each of 3 rounds.
dumps_of() {
    for k in 0 1 2; do eval "$1" && pause 300; done | trace >rounds.txt
    members 'dumps failed_dumps' rounds.txt
}
# shellcheck disable=SC2016 # dumps_of expands them
{
    is "numbered files are dumps, however small" "$(dumps_of 'file posix s#.txt $k 100')" "3 0"
    is "a small file that is written again and again is none" "$(dumps_of 'file posix state.txt $k 4095')" "0 0"
    is "unless it is HDF5's" "$(dumps_of 'file hdf5 state.h5 $k 4095')" "3 0"
    is "or has 4,096 bytes" "$(dumps_of 'file posix state.txt $k 4096')" "3 0"
    is "nor are lines added to a numbered file" "$(dumps_of 'in_round stdio t#.txt $k && write t#.txt 100 1')" "0 0"
    is "a buffer's worth is a trifle beside rounds of a hundred times as much" \
        "$(dumps_of 'file posix a# $k 6553600 && pause 300 && file stdio b# $k 65535')" "3 0"
    is "but 64 KiB never is" "$(dumps_of 'file posix a# $k 90000000 && pause 300 && file stdio b# $k 65536')" "6 0"
    is "a file that cannot be created is a failed dump" \
        "$(dumps_of 'in_round posix a# $k && call 1 "Opening file a$k" Failed "File not created"')" "0 3"
}
log 900 2 | trace >log.txt
like "a run with only a log is not called healthy" "$(words log.txt)" \
    'for 900 bytes in no dump.*Findings None, since no dump was seen: only logs'

input restart.bin 50000000 98 | trace >read.txt
is "reading has its own time, bytes and rate" "$(members 'ms bytes read_ms read_bytes read_mb_per_s' read.txt)" \
    "0 0 100 50000000 500"
like "a run that only reads begins with that" "$(words read.txt)" \
    'scripted Reading took 100 ms for 50,000,000 bytes: 500 MB/s\. No output was seen\..*None: the job was only seen to read'
like "and has its rows" "$(words read.txt)" 'Reading \(ms\).* restart.bin 98 1 50.0 510.2 \(opening and closing\) 2 '
is "also for programs" "$(table name 2,12-14 read.txt)" restart.bin,98,50000000,510.2041
is "and in the export" "$(iotimes export read.txt | grep ',file,.*,read,' | cut -d, -f4,8,9,11,13)" restart.bin,98,,posix,50000000
input restart.bin 50000000 198 | trace >slow.txt
is "diff compares reading per run" "$(iotimes diff --format csv read.txt slow.txt | grep ^slow | cut -d, -f3-9 | xargs)" \
    "run,,read,run,1,200,100 file,restart.bin,read,run,1,198,100"
like "with its rate" "$(iotimes diff read.txt slow.txt | xargs)" 'MB/s read .* 50.0 500.0 .* 50.0 250.0 .*all reading 100 200 100 \+100%'
refused "a slower restart fails a threshold" 3 'all reading went from 100 ms to 200 ms per run' diff --threshold 10 read.txt slow.txt
unlike "settings are not compared" "$(answer iotimes diff --format csv run.txt run.txt)" ',read,'

# job NAME RANKS COMMANDS makes a folder of traces. The commands see $rank, and run for each $k of 3.
job() {
    mkdir "$1"
    for rank in $(seq 0 $(($2 - 1))); do
        for k in 0 1 2; do eval "$3"; done | trace "$rank" "$2" >"$1/trace.$rank.txt"
    done
}
# on RANK THEN ELSE
on() {
    if [ "$rank" = "$1" ]; then echo "$2"; else echo "$3"; fi
}
# lines COUNT MS prints so many writes of a line to the log.
lines() {
    for _ in $(seq "$1"); do log 40 "$2"; done
}
# shellcheck disable=SC2016 # job expands them
{
    job logged 4 '[ $rank != 0 ] || log 400000 2; file posix d# $k 100000; pause 500'
    is "a rank that also writes a log has no imbalance" "$(member bytes logged) $(findings logged)" "2400000 none"
    job uneven 4 'file posix d# $k $(on 2 90000000 100000) $(on 2 400 10); pause $(on 2 100 490)'
    is "one whose dumps cost more has" "$(findings uneven)" 'imbalance,2,d#'
    job cheap 4 'file posix d# $k $(on 2 900000 100000); pause 500'
    is "but not where that costs nothing" "$(findings cheap)" none

    job own 4 'pause $(on 1 400 0); file posix d# $k 100000 $(on 1 10 410); pause 100'
    is "nobody is late for a file of their own" "$(findings own)" none
    job shared 4 'pause $(on 1 400 0); file mpi-io d# $k 100000 $(on 1 10 410); pause 100'
    is "but may be for one of MPI-IO" "$(findings shared)" 'late-rank,1,d#'
    job logging 4 'pause $(on 0 400 0); [ $rank != 0 ] || log 40 0; file mpi-io d# $k 100000 $(on 0 10 410); pause 100'
    is "also if it logs a line on its way" "$(findings logging)" 'late-rank,0,d#'
    job closing 2 'file posix d# $k 100000 10 3 | sed "/Closing/s/^3/$(on 1 300 0) pause\\
$(on 1 3 303)/"; pause 100'
    is "nor for closing one" "$(findings closing)" none
    job held 4 '[ $rank != 0 ] || { log 40 400 && pause 398; }; file mpi-io d# $k 100000 $(on 0 10 809); pause 100'
    is "a rank that its log holds up is not called late" "$(member dumps held) $(findings held)" "3 none"

    job chatty 1 'lines 30 1; pause 2000'
    is "a log's small writes are no finding" "$(member bytes chatty) $(findings chatty)" "3600 none"
    job costly 1 'lines 30 5; pause 200'
    like "until they cost the run" "$(table finding 1- costly)" \
        '^small-writes,,job.log,449.9964,.*90 writes of only 40 bytes.*buffer the file, and flush it less often'
    job opens 1 'file posix d# $k 100000 | sed "/Opening/s/^2/300/"; pause 100'
    like "slow opens get advice for plain files" "$(table finding 1- opens)" '^metadata-bound,.*fewer and larger files'
}

like "status does not compare the ranks' plain writes" "$(iotimes status --format json logged)" '"first_difference": null'
unlike "nor say that they agree" "$(answer iotimes status logged)" agree
sed '$d' run.txt >killed.txt
like "a log does not make it forget the latest dump" "$(iotimes status killed.txt)" 'since writing iteration 2'
mkdir hung
for rank in 0 1 2 3; do
    {
        file mpi-io d# 0 100000 && file mpi-io d# 1 100000
        [ $rank != 0 ] || file stdio thermo.txt 0 80
        [ $rank != 2 ] || { in_round mpi-io d# 2 && echo '0 Opening file d2'; }
    } | trace $rank 4 | sed '$d' >hung/trace.$rank.txt
done
like "nor does it set a rank apart" "$(iotimes status hung | tr -s '\n ' ' ')" \
    'rank 2 <- the odd one out .* ranks 0-1,3 \(3\) in the program, for [^;]*; 2 to 3 writes begun'
{ in_round posix 'o#' 4 && printf '%s\n' '0 Begin write file o#' '0 >Component 0 flush: 5000 bytes'; } | trace | sed '$d' >stuck.txt
like "an open write names its file" "$(iotimes status stuck.txt)" 'in flush of file o#, iteration 4'

# many COUNT prints a trace that writes so many numbered files, and touches as many in no round.
many() {
    awk -v count="$1" 'function line(text) { printf "%.0f\t0\t%s\n", 1716472984000 + lines++, text }
    BEGIN {
        for (k = 0; k < count; k++) {
            line("In posix file d." k); line("In round " k " of d.#"); line("Opening file d." k)
            line("Back in the program"); line("Begin write file d.#"); line("Component 0 flush: 100 bytes")
            line("Back in the program"); line("Closing file"); line("File closed"); line("Back in the program")
            line("In posix file gone." k); line("Begin write file (names and folders)"); line("Back in the program")
        }
    }' | as_rank 0 1 3
}
many 9000 >many.txt
is "small files beyond those that are kept apart are still dumps" "$(members 'dumps bytes' many.txt)" "9000 900000"
for view in report export status; do
    if [ -x /usr/bin/time ] && have IOT_LARGE; then
        [ -f more.txt ] || many 27000 >more.txt
        for each in many more; do
            /usr/bin/time -o $each.kb -f %M "$IOT_BUILD/tools/iotimes" $view $each.txt >/dev/null || : >$each.kb
        done
        ok "three times the files take $view under a quarter more memory" test "$(cat more.kb)" -lt $((5 * $(cat many.kb) / 4))
    else
        skip "three times the files take $view under a quarter more memory" "needs IOT_LARGE and /usr/bin/time"
    fi
done

views() {
    for each in run.txt mixed.txt folded.txt stand-in.txt log.txt read.txt logged uneven shared held costly opens; do
        iotimes report --format json --by iteration,rank,part "$each"
        iotimes report "$each"
        iotimes export "$each"
    done
    iotimes diff read.txt slow.txt run.txt
    iotimes status --format json logged
}
views >expected 2>&1
for awk in $(awks); do
    with_awk "$awk" views >got 2>&1
    ok "these are the same under $awk" alike expected got
done
done_testing
