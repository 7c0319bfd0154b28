#!/bin/sh
# An MPI writer and reader, on a slow file system.
# shellcheck source=tests/adios2/lib.sh
. "$(dirname "$0")/lib.sh"
need cxx
need_adios2

heat() {
    [ "$1" = read ] || rm -rf heat.bp
    IOT_MPIEXEC=$prefix/bin/mpiexec slowly traced_job 2 ./program "$@"
}

# timer prints the milliseconds in which any rank was in ADIOS2, by the program's own clock.
timer() {
    echo "$stdout" | sort -n |
        awk '$2 > end { sum += $2 - ($1 > end ? $1 : end); end = $2 } END { print sum }'
}

check_bytes() {
    is "$title: each variable has its bytes, and each step is a dump" \
        "$(job_told) $(variables flush), $(dumps iteration bytes)" \
        "0 flux 2400000 grid/mask 1200000 heat 9600000 ids 1200000, 0 4800000,1 4800000,2 4800000"
    is "$title: the files in the folder are all part of it" "$(patterns)" heat.bp
    within "$title: the file system got what they hold, but for holes" "$(figure stored_bytes)" "$(size heat.bp/*)" 0.2
}

# shortest_dump prints its milliseconds.
shortest_dump() {
    "$iotimes" report --format json --by iteration | tr -d '\n' | sed 's/.*"iterations"//' |
        grep -o '"ms": [0-9.]*' | head -n 3 | cut -d ' ' -f 2 | sort -n | head -n 1
}

for installation in $IOT_ADIOS2_PREFIXES; do
    use "$installation"
    build "$IOT_CXX" heat.cpp -std=c++17 -DADIOS2_USE_MPI "-l${cxx}_mpi" "-l$cxx" -lmpi

    for engine in BP4 BP5; do
        title="$version $engine"
        heat write $engine NumAggregators=1
        check_bytes
        within "$title: the output time is the program's timer, without its computing" "$(figure ms)" "$(timer)" 10
        at_least "$title: the largest variable has the largest share of the writing" "$(spent flush heat)" 180
        [ "$IOT_N" = 1 ] || is "$title: the traces say the same" "$(figures dumps bytes)" "3 14400000"

        heat read $engine Threads=2
        is "$title: the reader's variables have their bytes, once" \
            "$(job_told) $(variables read), $(figure read_bytes) $(figure dumps)" \
            "0 grid/mask 1200000 heat 9600000 ids 1200000, 12000000 0"
        within "$title: the read time is the program's timer" "$(figure read_ms)" "$(timer)" 10
        at_least "$title: a deferred get has its share of it" "$(spent read heat)" 150
        at_least "$title: the reads of ADIOS2's threads are a layer" "$(sum api '.*' 'posix read' bytes)" 12000000
    done

    for aggregation in TwoLevelShm EveryoneWrites; do
        title="$version AsyncWrite, $aggregation"
        heat write BP5 AsyncWrite=true AggregationType=$aggregation NumAggregators=1
        check_bytes
        at_least "$title: each dump has its background writing" "$(shortest_dump)" 100
        at_least "$title: and so has the largest variable" "$(spent flush heat)" 180
        at_least "$title: some is in the background" "$(figure background_ms)" 1
        ok "$title: and the rest of the output time is the program's timer" \
            awk -v all="$(figure ms)" -v background="$(figure background_ms)" -v timer="$(timer)" \
            'BEGIN { exit !(all > 300 && (all - background - timer) ^ 2 <= (all / 10) ^ 2) }'
    done
done
done_testing
