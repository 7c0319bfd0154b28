#!/bin/sh
# The findings' rules, on traces and summaries whose times are given: each fires, and only then.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"

# dump OPEN PREPARE FLUSH CLOSE [BYTES [BETWEEN]] prints iteration $i for lay_out.
dump() {
    printf '%s\n' "$1 Beginning iteration $i" "0 Begin write field B: ${5:-1000000} bytes for 1 cells" \
        "$2 >Component 0 prepare" "$3 >Component 0 flush" '0 >Component 0 end' \
        "$4 Closing iteration $i" "${6:-1000} Done."
}

# job DUMPS FUNCTION [ARGUMENT...] writes the traces of $ranks. The function prints one dump, and
# may look at $rank and $i.
ranks='0 1 2 3'
job() {
    rm -rf job && mkdir job
    dumps=$1
    shift
    for rank in $ranks; do
        i=0
        while [ $i -lt "$dumps" ]; do
            "$@"
            i=$((i + 1))
        done >plan
        lay_out <plan >"job/trace.$rank.txt"
    done
}

# late_by MS WHO, where WHO is an expression that is true for the late rank
late_by() {
    if [ $(($2)) = 1 ]; then dump 10 $((10 + $1)) 100 10; else dump 10 10 $((100 + $1)) 10; fi
}

job 3 dump 10 10 100 10
is "a healthy job has no finding" "$(findings job)" none
job 3 late_by 200 'rank == 2'
is "a late rank is named, with the others' wait" "$(table finding 1-4 job)" late-rank,2,B,600
job 3 late_by 40 'rank == 2'
is "a little lateness is not" "$(findings job)" none
job 4 late_by 200 'rank == i'
is "lateness that rotates is found, and nobody blamed" "$(table finding 1-4 job)" late-rank,,B,800
# Rank 0 has no field C, and rank 1 writes its fields in another order.
shuffled() {
    echo "0 Beginning iteration $i"
    case $rank in 0) set -- A B ;; 1) set -- C B A ;; *) set -- A B C ;; esac
    for name; do
        case $name$rank in A0 | B1 | C2) ms=20 ;; *) ms=10 ;; esac
        printf '%s\n' "0 Begin write field $name: 1000000 bytes for 1 cells" "$ms >Component 0 flush"
    done
    echo '1000 Done.'
}
job 3 shuffled
is "ranks are compared by name, whatever their order" "$(table name 2,10 job)" "A,200 B,200 C,150"
once() {
    if [ "$i" = 2 ]; then late_by "$1" 'rank == 1'; else dump 10 10 100 10; fi
}
job 5 once 2000
is "one very late dump is a late rank, not a slow iteration too" "$(findings job)" late-rank,1,B

before() {
    if [ "$rank" = 3 ]; then dump 10 10 100 10 1000000 1300; else dump $((i ? 310 : 10)) 10 100 10; fi
}
job 4 before
is "lateness before the dump shows in open, and is not metadata" "$(table finding 1-5 job)" \
    late-rank,3,,900,open

unedited() {
    printf '%s\n' "1 Beginning iteration $i" '1 Begin write dataset /d' \
        "$((rank == 2 ? 400 : 0)) >Back in the program" \
        "$((rank == 2 ? 10 : 410)) >Component 0 flush: 1000000 bytes" '0 >Back in the program' \
        "1 Closing iteration $i" '1000 Done.'
}
job 3 unedited
is "so does lateness between an unedited program's calls" "$(table finding 1-4 job)" late-rank,2,/d,1200

# exited SYSTEM adds the run.json of a program that did not finalize.
exited() {
    printf '{\n  "format": 1,\n  "ranks": 4,\n  "state": "exited",\n  "system": {%s}\n}\n' "$1" >job/run.json
}
job 3 dump 10 10 100 10
exited '
    "mpi": "MPICH"
  '
is "ranks that did not finalize have left no summary" "$(findings job)" incomplete,,
exited ''
is "which is no fault where they were never joined" "$(findings job)" none

# With independent writes, whoever is done first waits in close.
independent() {
    if [ "$rank" = 3 ]; then dump 10 "$1" "$2" "$3" "$4"; else dump 10 10 "$5" "$6"; fi
}
job 4 independent 10 0 410 0 400 10
is "an empty rank is not accused" "$(findings job)" none
job 4 independent 10 240 170 600000 400 10
is "nor is a light one" "$(findings job)" none
job 4 independent 10 800 10 1000000 400 410
is "nor are those that a slow writer keeps waiting" "$(findings job)" none
job 4 independent 310 400 10 1000000 400 310
is "a late rank is found although the others wait later" "$(findings job)" late-rank,3,B
job 2 independent 510 5 5 1000000 5 505
is "also where the writes themselves are quick" "$(table finding 1-4 job)" late-rank,3,B,1000
job 4 independent 10 1600 10 4000000 400 1210
is "a heavy rank is imbalance" "$(findings job)" imbalance,3,B
mkdir cut-off
for rank in 0 1; do
    for step in 1 2; do
        printf '%s\n' "0 Beginning iteration $step" "0 Begin write field u: 1000000 bytes for 1 cells" "500 >Component 0 flush"
        [ "$rank $step" = "1 2" ] || printf '%s\n' "0 >Component 0 end" "0 Closing iteration $step" "100 Done."
    done | lay_out | as_rank $rank 2 >cut-off/trace.$rank.txt
done
is "but not one that has only got further" "$(table finding 1 cut-off)" incomplete

# fields COUNT SETUP PREPARE FLUSH OTHER CLOSE prints iteration $i with fields F1, F2 and so on.
fields() {
    echo "10 Beginning iteration $i"
    for k in $(seq "$1"); do
        printf '%s\n' "$2 Begin write field F$k: 1000000 bytes for 1 cells" "$3 >Component 0 prepare" \
            "$4 >Component 0 flush" "$5 >Component 0 end"
    done
    printf '%s\n' "$6 Closing iteration $i" '1000 Done.'
}
# apart "TIMES OF RANK 3" "TIMES OF THE OTHERS"
apart() {
    # shellcheck disable=SC2086 # the times are words
    if [ "$rank" = 3 ]; then fields $1; else fields $2; fi
}
job 2 apart '12 0 100 10 0 10' '12 0 0 110 0 10'
is "a rank that is a little late for every field is found" "$(table finding 1-4 job)" late-rank,3,F1,2400
job 2 apart '12 0 100 10 0 10' '12 0 0 10 0 1210'
is "also with independent writes" "$(table finding 1-4 job)" late-rank,3,F1,2400
job 2 apart '12 0 10 10 0 10' '12 0 0 20 0 10'
is "but not for a sum that jitter could make" "$(findings job)" none
job 2 apart '1 200 0 10 0 10' '1 0 0 10 0 210'
is "an independent writer that dawdles in setup is found" "$(table finding 1-4 job)" late-rank,3,F1,400
job 2 apart '3 0 0 10 100 10' '3 0 0 10 0 310'
is "and one that does after its writes" "$(table finding 1-5 job)" late-rank,3,F1,600,other
job 2 apart '2 0 0 10 200 10' '2 0 0 210 0 10'
is "but not for waiting after a quick write" "$(findings job)" none
job 200 once 1500
is "one late dump is found among hundreds" "$(table finding 1-4,6 job)" late-rank,1,B,1500,2
# Rank 2 comes 300 ms late, and the others wait for its count while they prepare.
counting() {
    if [ "$rank" = 2 ]; then dump 0 10 100 10 1000000 1300; else dump 0 $((i ? 310 : 10)) 100 10; fi
}
job 5 counting
is "a wait in prepare is not slow preparing" "$(table finding 1-5 job)" late-rank,2,B,1200,prepare
apart_in_time() {
    if [ "$rank" = 3 ]; then dump 10 10 100 10 1000000 3000; else dump 10 10 600 10; fi
}
job 3 apart_in_time
is "nobody waits for a rank that writes when the others have gone" "$(findings job)" none

ranks='0 1 2 3 4 5'
job 3 late_by 200 'rank == 1 || rank == 4'
is "ranks that are equally late are named together, with the whole wait" "$(late job)" "1,4 B 600"
like "also in the text" "$(iotimes report job)" 'Ranks 1,4 came last to field B'
job 3 late_by 400 'rank >= 3'
is "up to half of all" "$(late job) $(findings job)" "3-5 B 1200 late-rank,3,B"
job 3 late_by 400 'rank >= 1'
is "more than that is slow preparing" "$(table finding 1 job | tr ' ' '\n' | grep -c prepare-bound)" 1
node() {
    # shellcheck disable=SC2086 # the times are words
    if [ "$rank" -ge 3 ]; then $1; else $2; fi
}
awaiting() {
    dump $((i ? 300 : 0)) 10 100 10
}
job 4 node 'dump 0 10 100 10 1000000 1300' awaiting
is "a node is found that is late before the dump" "$(late job)" "3-5 null 900"
job 4 node 'dump 0 10 100 10 1000000 1300' 'dump 300 10 100 10'
is "but not one that comes with the others, and is only quicker" "$(late job)" none
job 4 node 'dump 10 310 400 10' 'dump 10 10 400 310'
is "or with independent writes" "$(late job)" "3-5 B 1200"
job 2 node 'fields 12 0 100 10 0 10' 'fields 12 0 0 110 0 10'
is "or a little for every field" "$(late job)" "3-5 F1 2400"
for awk in $(awks); do
    is "also under $awk" "$(with_awk "$awk" late job 2>&1)" "3-5 F1 2400"
done
job 4 node 'dump 10 10 800 10' 'dump 10 10 400 410'
is "a node that waits for a slow one's writes in close is not accused" "$(late job)" none
job 4 node 'fields 2 0 0 800 0 10' 'fields 2 0 0 400 400 10'
is "nor if it waits after each field" "$(late job)" none
job 4 node 'dump 10 10 800 10' 'dump 10 10 400 10 1000000 1400'
is "nor if it waits in the program" "$(late job)" none
ranks='1 2 3 4'
job 4 node 'dump 10 10 800 10' 'dump 10 10 400 410'
is "nor is either of two such ranks among four" "$(late job)" none
ranks='0 1 2 3'

# pair BYTES "FLUSH OTHER" "FLUSH OTHER" CLOSE prints iteration $i, in which E and B take those times.
pair() {
    echo "10 Beginning iteration $i"
    for field in "E $2" "B $3"; do
        # shellcheck disable=SC2086 # the times are words
        printf '0 Begin write field %s: BYTES bytes for 1 cells\n%s >Component 0 flush\n%s >Component 0 end\n' $field
    done | sed "s/BYTES/$1/"
    printf '%s\n' "$4 Closing iteration $i" '1000 Done.'
}
# light TIMES... gives the times of rank 3, which has next to no data, and then those of the others.
light() {
    if [ "$rank" = 3 ]; then pair 1000 "$1" "$2" "$3"; else pair 1000000 "$4" "$5" "$6"; fi
}
job 3 light '100 300' '100 0' 10 '100 0' '400 0' 10
is "a light rank is found that is late after its write" "$(late job)" "3 B 900"
like "with the place" "$(table finding 7- job)" 'does after writing field E'
# gap BYTES prints iteration $i. Rank 2 has so many, and dawdles after E while the others wait for B.
gap() {
    if [ "$rank" = 2 ]; then set -- "$1" 500 1; else set -- 1000000 0 501; fi
    printf '%s\n' "10 Beginning iteration $i" "1 Begin write field E: $1 bytes for 1 cells" \
        '10 >Component 0 flush' "$2 >Component 0 end" "$3 Begin write field B: $1 bytes for 1 cells" \
        '10 >Component 0 flush' '0 >Component 0 end' "10 Closing iteration $i" '1000 Done.'
}
job 2 gap 1000000
is "a rank that is late between fields is awaited in setup" "$(table finding 1-5 job)" late-rank,2,B,1000,setup
job 2 gap 0
is "also if it has no data" "$(table finding 1-5 job)" late-rank,2,B,1000,setup
job 3 light '0 300' '0 300' 10 '300 0' '300 0' 10
is "but not one that waits there, after independent writes" "$(late job)" none
job 3 light '0 300' '0 0' 310 '300 0' '300 0' 10
is "nor if it waits in close too" "$(late job)" none
job 3 light '0 0' '0 300' 10 '300 0' '0 0' 10
is "nor if it waits only after a later field" "$(late job)" none

job 3 dump 10 300 100 10
is "long preparing is prepare-bound" "$(table finding 1-4 job)" prepare-bound,,B,900
unlike "with no word of a GPU that the job did not have" "$(table finding 7- job)" 'pinned|GPU'
job 3 dump 1 30 10 1
is "but not when it is over in a moment" "$(findings job)" none
job 3 dump 300 10 100 100
is "long opening and closing is metadata-bound" "$(table finding 1,4,5 job)" metadata-bound,1200,open
job 20 dump 30 1 10 10
is "but not when each dump's is short" "$(findings job)" none

slow() {
    if [ "$i" = 3 ]; then dump 10 10 1000 10 "$1"; else dump 10 10 100 10; fi
}
job 5 slow 1000000
is "a slow dump is named" "$(table finding 1,3,4,6 job)" slow-iteration,B,900,3
like "with what differed" "$(table finding 7- job)" 'Its flush took 1 s, against about 100 ms in the others, most of it for field B'
job 5 slow 10000000
is "unless it wrote that much more" "$(findings job)" none

# slices COUNT BYTES MS
slices() {
    printf '%s\n' '1 Beginning iteration 0' '0 Begin write species e'
    for k in $(seq "$1"); do
        printf '%s\n' "0 >slice $k prepare: $2 bytes for 1 particles from offset 0" "$3 >slice $k flush"
    done
    echo '0 Done.'
}
is "many small writes are found" "$(slices 100 4096 1 | lay_out | table finding 1-4 -)" small-writes,,e,99.5904
is "a few are not" "$(slices 20 4096 5 | lay_out | findings -)" none
is "nor are many large ones" "$(slices 100 1000000 1 | lay_out | findings -)" none
is "slow empty slices are found" "$(slices 2 0 80 | lay_out | table finding 1-4 -)" empty-slices,0,e,160
is "quick ones are not" "$(slices 2 0 5 | lay_out | findings -)" none

{ dump 10 900 100 10 | sed '/end$/a\
0 >Not collective: type conversion' && dump 10 0 0 0 | sed 2q; } | lay_out >three.txt
is "findings come costliest first" "$(table finding 1,4 three.txt)" \
    "prepare-bound,900 not-collective,100 incomplete,10"
like "not-collective gives the reason" "$(table finding 7- three.txt)" 'independently: type conversion'

# Rank 2 is quickest in B's flush, by 3 s. Its lead and its bytes decide.
summary() {
    sed "/^field,E,flush/a\\
field,B,flush,8,4000000,4,3.25,1,2,4,0,,,,,1000000,0,$1,,,$2,$3" "$fixture/summary.csv" >summary.csv
    findings summary.csv
}
is "the summary names an untraced late rank" "$(summary 1.75 4 1000000)" late-rank,2,B
is "but not for being quick alone" "$(summary 1 1 1000000)" none
is "and not if it had nothing to write" "$(summary 1.75 4 0)" none
sed '/^field,E,flush/a\
field,B,flush,8,4000000,4,2.5,1,2,4,0,,,,,1000000,0,2.5,4,2,4,1000000' "$fixture/summary.csv" >summary.csv
{
    echo rank,kind,name,phase,calls,bytes,count,seconds
    printf '%s,field,B,flush,2,1000000,,%s\n' 0 4 1 4 2 1 3 1
} >ranks.csv
is "ranks.csv names all untraced ranks that were late" "$(late summary.csv ranks.csv)" "2-3 B 3000"
done_testing
