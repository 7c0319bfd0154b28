#!/bin/sh
# Traces of watched calls: their time, their dumps and their names.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# write NAME BYTES MS [NOTE...]
write() {
    echo "0 Begin write dataset $1"
    write_size=$2 write_ms=$3
    shift 3
    call "$write_ms" ">Component 0 flush: $write_size bytes" "$@"
}

# round PATTERN K
round() {
    printf '%s\n' "0 In hdf5 file $(echo "$1" | sed "s/#/$2/")" "0 In round $2 of $1"
}

# file PATTERN K NAME [BYTES [NOTE...]] takes 2 + 10 + 3 ms in calls.
file() {
    round "$1" "$2"
    call 2 "Opening file $1"
    write "$3" "${4:-100000}" 10
    shift $(($# < 4 ? $# : 4))
    call 3 'Closing file' "$@" 'File closed'
}

pause() {
    echo "$1 pause"
}

trace() {
    lay_out | as_rank "${1:-0}" "${2:-1}" 2
}

for k in 0 1 2; do
    file 'a#.h5' $k "/step$k/rho" && file 'b#.h5' $k /u && file 'log#.h5' $k /t 8 && pause 500
done | trace >together.txt
is "files written together are one dump, and a log is none" \
    "$(members 'dumps ms bytes program_ms' together.txt)" "3 135 600024 12"
is "each has its own time and bytes" "$(table iteration 1,6,13 together.txt)" "0,30,200000 1,30,200000 2,30,200000"
is "a number that changes from dump to dump is folded" "$(table name 2,8,11 together.txt)" \
    "/u,3,hdf5 /t,3,hdf5 /step#/rho,3,hdf5"
is "--name takes the folded name" "$(members 'bytes ms' --name '/step#/rho' together.txt)" "300000 30"
is "and a true one" "$(member bytes --name /step1/rho together.txt)" 100000
is "--iteration takes a round" "$(members 'dumps bytes' --iteration 1 together.txt)" "1 200008"
is "the export has true names, and the files" "$(iotimes export together.txt | grep '^0,2,.*rho' | cut -d, -f4,6,8-)" \
    /step2/rho,flush,10,100000,0,hdf5,a2.h5,,1
is "the ranks count their dumps" "$(table rank 1-3 together.txt)" 0,3,135

for k in 0 1 2; do file 'a#.h5' $k /v && pause 300 && file 'b#.h5' $k /u && pause 300; done | trace >apart.txt
is "files far apart are dumps of their own" "$(member dumps apart.txt)" 6
for k in 0 1; do round o.h5 $k && write "/$k/id_1" 5000 2 && write "/$k/id_2" 5000 1; done | trace >ids.txt
is "numbers that differ within a round are kept" "$(table name 2 ids.txt)" "/#/id_1 /#/id_2"
{
    round o.h5 0 && write /p1 5000 3 && round o.h5 1 && write /p2 5000 2
    echo '0 >Rounds so far are one' && round o.h5 0 && write /q 5000 1
} | trace >one.txt
is "rounds may turn out to be one" "$(table iteration 1,6,13 one.txt) $(table name 2 one.txt)" "0,6,15000 /p1 /p2 /q"

mkdir ranks
for rank in 0 1; do
    { pause $((rank * 100)) && file 'o#.h5' 0 "/rank$rank/x"; } | trace $rank 2 >ranks/trace.$rank.txt
done
is "ranks' rounds are one dump, and their names fold" "$(table iteration 4,6,13 ranks) $(table name 2,9 ranks)" \
    "2,30,200000 /rank#/x,200000"

{
    round 'o#.h5' 0 && call 2 'Opening file o0.h5' && printf '%s\n' '0 In round 0 of o#.h5' '0 >Iteration 50'
    call 4 'Begin write field E' && pause 19
    echo '0 >Prepared' && call 10 '>Component x flush: 900 bytes' 'Moved 700 bytes'
    call 1 '>Component x end' && call 5 'Describing the file'
} | trace >named.txt
is "a named round is a dump, with the time that prepared it" "$(table iteration 1,6-11,13 named.txt)" 50,42,2,9,20,10,1,700
is "its creation has that name too" "$(iotimes export --iteration 50 named.txt | grep -v between | cut -d, -f5,6,8 | xargs)" \
    "part,phase,duration_ms ,open,2 ,setup,4 x,prepare,20 x,flush,10 x,other,1 ,setup,5"

{
    printf '%s\n' '0 In hdf5 file o.h5' '0 >Before a round' && call 2 'Opening file o.h5' && write '(unnamed)' 5000 10
    printf '%s\n' '0 In round 0 of o.h5' '0 >Named dataset /late'
    echo '0 In hdf5 file in.h5' && call 3 'Opening input in.h5'
    echo '0 Begin read dataset /in' && call 40 '>Component 0 read: 64 bytes'
} | trace >late.txt
is "calls may precede their round and their name" "$(table iteration 6,13 late.txt) $(table name 2,3,9,12,13 late.txt)" \
    "12,5000 /in,0,0,40,64 /late,10,5000,0,0"
is "reading is counted apart" "$(members 'ms bytes read_ms read_bytes' late.txt)" "12 5000 43 64"
is "also in the export" "$(iotimes export late.txt | grep ,/in, | cut -d, -f2,6,8,9,13)" ,read,40,,64
like "and is on the timeline" "$(iotimes timeline late.txt)" '^7 [0-9]+ 1 [0-9]+ 40 64$'

{
    round o.h5 0 && write /a 3000 0 && write /b 1000 0
    call 100 '>Shared flush' 'Share: 3 of 4, dataset /a' 'Share: 1 of 4, dataset /b'
} | trace >shared.txt
is "a shared call's time is split, and it is no write" "$(table name 2,6,8,9 shared.txt)" "/a,75,1,3000 /b,25,1,1000"

{
    file 'o#.h5' 0 /a && pause 99
    round 'o#.h5' 1 && write /a 100000 10 && file other.h5 0 /t 8 && round 'o#.h5' 1 && call 3 'Closing file' Failed 'Dump failed'
    pause 99 && round 'o#.h5' 2 && write /a 100000 7 Failed
} | trace >failed.txt
is "a round fails with its file, or with all its writes" "$(members 'dumps failed_dumps bytes ms' failed.txt)" "1 2 100008 50"
is "its names lose the bytes" "$(table name 2,9 --name /a failed.txt)" /a,100000
like "which is a finding" "$(table finding 1- failed.txt)" '^failed,.*2 dumps failed, first iteration 1.* 2 calls'
is "diff counts the whole dump alone" \
    "$(iotimes diff --format csv failed.txt failed.txt 2>/dev/null | sed 1d | cut -d, -f5,7,8 | uniq)" output,1,15

{
    round 'o#.h5' 0 && call 2 'Opening file o0.h5' Failed 'File not created' && file 'o#.h5' 0 /a && pause 99
    round 'o#.h5' 1 && call 2 'Opening file o1.h5' Failed 'File not created'
} | trace >refused.txt
is "a round whose file is not created fails, unless another try succeeds" \
    "$(members 'dumps failed_dumps bytes' refused.txt)" "1 1 100000"

{ file 'o#.h5' 0 /a && pause 99 && round 'o#.h5' 1 && write /a 5000 1 && echo '0 >Component 0 flush: 5000 bytes'; } |
    trace | sed '$d' >killed.txt
is "a killed job's last round is unfinished" "$(members 'dumps unfinished_dumps bytes' killed.txt) $(findings killed.txt)" \
    "1 1 105000 incomplete,0,/a"
is "and its open call is its status" "$(iotimes status --format csv killed.txt | sed 1d | cut -d, -f3-8)" 1,dataset,/a,0,flush,3
{ round o.h5 0 && echo '0 Opening file o.h5'; } | trace | sed '$d' >opening.txt
like "also if that opens the file" "$(iotimes status opening.txt)" 'in open of file o.h5'

views() {
    for each in together.txt named.txt late.txt shared.txt failed.txt ranks "$IOT_SRC/tests/report/format-2"; do
        iotimes report --format json --by iteration,rank,part "$each"
        iotimes export --format chrome "$each"
    done
}
views >expected 2>warnings
cat warnings >>expected
for awk in $(awks); do
    with_awk "$awk" views >got 2>warnings
    cat warnings >>got
    ok "these are the same under $awk" diff expected got
done
done_testing
