#!/bin/sh
# From an MPI job with a planted fault to its finding. Most jobs run on scripted clocks, so that
# their findings are exact. rules.sh has the rules' limits.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/../integration/drive.sh"
# shellcheck source=tests/report/lib.sh
. "$IOT_SRC/tests/report/lib.sh"
need mpi

# takes RANK ITS_MS OTHERS_MS prints the commands that move the clocks.
takes() {
    echo "+$3; @$1 +$(($2 - $3))"
}

# field NAME SETUP PREPARE FLUSH OTHER takes a phase's commands each. Rank $empty has no data.
field() {
    for rank in $(seq 0 $((ranks - 1))); do
        echo "@$rank field_begin $1 $((rank == empty ? 0 : 1000000)) 1"
    done
    echo "$2; component_prepare 0; $3; component_flush 0; $4; component_end 0; $5"
}

# scripted DUMPS BEFORE OPEN BODY CLOSE [SETTING...] runs $ranks ranks. BODY is commands, or
# a function that prints those of an iteration.
scripted() {
    {
        echo 'clock; mpi_init'
        for i in $(seq 0 $(($1 - 1))); do
            echo "+1000; $2; iteration_begin $i; $3"
            case $4 in *' '*) echo "$4" ;; *) "$4" "$i" ;; esac
            echo "iteration_close; $5; iteration_end"
        done
    } >calls
    shift 5
    drive_ranks "$ranks" "$@" - <calls
}

# finds DESCRIPTION EXPECTED checks the id, rank, name and time of every finding.
finds() {
    is "$1" "$(table finding 1-4 $latest)" "$2"
}

ranks=3 empty=-1
quick=$(field E +1 +1 +20 +0)
scripted 2 "$(takes 2 500 0)" "$(takes 2 1 501)" "$quick" +1
finds "a rank that is late before the dump is found" late-rank,2,,1000
scripted 2 +0 +1 "$(field E +1 +1 +20 "$(takes 1 500 0)" && field B "$(takes 1 1 501)" +1 +20 +0)" +1
finds "so is one that is late between fields" late-rank,1,B,1000
scripted 2 +0 +1 "$(field B +1 "$(takes 2 501 1)" +20 +0)" "$(takes 2 1 501)"
finds "and one that is late with independent writes" late-rank,2,B,1000

in_turn() {
    field B +1 "$(takes "$1" 401 1)" "$(takes "$1" 20 420)" +0
}
if [ "$IOT_N" -ge 3 ] || [ "$IOT_N" = -1 ]; then
    scripted 3 +0 +1 in_turn +1
    finds "ranks that take turns are found in the traces" late-rank,,B,1200
else
    skip "ranks that take turns are found in the traces" "needs 3 trace files"
fi

ranks=4 empty=2
scripted 2 +0 +1 "$(field E +1 +1 +20 "$(takes 2 800 0)" && field B "$(takes 2 1 801)" +1 +20 +0)" +1
finds "a late rank is found although it has no data" late-rank,2,B,1600
scripted 3 +0 +1 "$(field B +1 +1 "$(takes 2 0 300)" +0)" "$(takes 2 301 1)"
finds "an empty rank in independent mode is not accused" none

empty=-1
scripted 2 +0 +1 "$(field B +1 '+1; @1 +800; @3 +800' '+20; @0 +800; @2 +800' +0)" +1 \
    IOTIMES_PER_RANK=1 IOTIMES_MAX_FILES=1
is "two untraced ranks that are equally late are both named" "$(late $latest)" "1,3 B 1600"

ranks=2
scripted 1 +0 +1 "$quick; $(field B +1 +600 +20 +0)" +1
finds "slow preparing is found" prepare-bound,,B,601
scripted 1 +0 +800 "$quick" +1
finds "slow opening is found" metadata-bound,,,802
once_slow() {
    field B +1 +1 "+$(($1 == 2 ? 1020 : 20))" +0
}
scripted 4 +0 +1 once_slow +1
is "a slow iteration is found" "$(table finding 1,3,4,6 $latest)" slow-iteration,B,1000,2

# slice BYTES_OF_RANK_0 BYTES_OF_RANK_1 MS
slice() {
    echo "@0 slice_prepare 0 $1 $(($1 / 8)) 0; @1 slice_prepare 0 $2 $(($2 / 8)) 0"
    echo "slice_flush 0; +$3; slice_end 0"
}
scripted 1 +0 +1 "species_begin e; $(slice 1000000 3000000 90)" +1
finds "imbalance is found" imbalance,1,e,30
scripted 1 +0 +1 "species_begin e; $(for _ in $(seq 100); do slice 640 640 1; done)" +1
finds "small writes are found" small-writes,,e,99.936
scripted 1 +0 +1 "species_begin e; $(slice 0 8000 300)" +1 IOTIMES_RANKS=0
finds "empty slices are found" empty-slices,0,e,300

if ! have hdf5; then
    skip "jobs that write with HDF5" "needs hdf5"
    done_testing
    exit
fi

# These run on real clocks. A busy machine may add findings of its own, which are true.
launch late 6 IOTIMES_MAX_FILES=2 "$planted" rank=5 prepare=1500 dumps=2
like "an untraced rank that is late for B is the first finding" "$(outcome late)" '^0 2 late-rank,5,B( |$)'
launch heavy 3 "$dump" --imbalance 8 --cells 8x8x8 --particles 10000 --iterations 1
like "iotimes-dump's imbalance is found" "$(outcome heavy)" '^0 1 (.* )?imbalance,2,e( |$)'
launch killed 2 IOTIMES_FLUSH_MS=0 "$planted" rank=0 kill=1
like "a killed job is incomplete, which is blamed on neither rank" "$(outcome killed)" '^[1-9][0-9]* [01] (.* )?incomplete,,B( |$)'
like "and its status says where it died" "$(iotimes status --format csv --rank 0 killed)" \
    '^0,1,1,field,B,0,flush,'

if have shared && ! have sanitizer; then
    launch convert 2 "$IOT_BUILD/tools/iotimes" run "$planted" api=0 convert=1 dumps=1
    like "a write that was not collective is found, with the reason" "$(table finding 1- convert)" \
        'not-collective,.*conversion'
else
    skip "a write that was not collective is found, with the reason" "needs iotimes run"
fi

# The manual's worked case, with its own commands.
sed -n '/^## From symptom/,/^## Reading/s/^\$ //p' "$IOT_SRC/docs/report.md" |
    sed "s/^\\(IOTIMES_OUTPUT=[a-z]*\\) iotimes-dump/\\1; mpi_run 1 \"\$dump\"/" >case.sh
# shellcheck source=/dev/null
(set -a && . ./case.sh) >case.log 2>&1
like "the worked case has the manual's finding" "$(cat case.log)" \
    "^$(grep 'Each rank made' "$IOT_SRC/docs/report.md")\$"
like "its diff shows a gain" "$(cat case.log)" '^  e \(species\) flush .* -[0-9]+%$'
is "its fix writes all the dumps" "$(member dumps after)" 3
unlike "and works" "$(findings after)" small-writes

launch untraced 2 IOTIMES_RANKS=none "$planted" dumps=2
is "a run without traces is reported from its summary" "$(member bytes untraced)" $((2 * 2 * 4 * 524288))
done_testing
