#!/bin/sh
# Which ranks of a real job write a trace.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"
need mpi
[ "$IOT_N" -ge 4 ] || [ "$IOT_N" = -1 ] || skip_all "needs N of at least 4"

dump='mpi_init; iteration_begin 1; iteration_close; iteration_end'
cap=IOTIMES_MAX_FILES=4
[ "$IOT_N" != 4 ] || cap=

# chooses DESCRIPTION RANKS WARNINGS [SETTING...]
chooses() {
    description=$1 expected="$2, $3 warnings, listed as $2"
    shift 3
    # shellcheck disable=SC2086 # it may be empty
    drive_ranks 6 $cap "$@" "$dump"
    listed=$(sed -n 's/.*"traced_ranks": \[\(.*\)\].*/\1/p' $latest/run.json | tr -d ,)
    is "$description" "$(traced), $(warnings) warnings, listed as $listed" "$expected"
}

chooses "by default, ranks 0 to N-1" '0 1 2 3' 0
is "each trace is whole" "$(descriptions 3 | xargs)" 'Beginning iteration 1 Closing iteration 1 Done.'
like "and says whose it is" "$(cat $latest/trace.3.txt)" ' rank=3 size=6 '
is "the summary covers untraced ranks too" "$(summary run,,output ranks)" 6
chooses "spread" '0 2 4' 0 IOTIMES_RANKS=spread IOTIMES_MAX_FILES=3
chooses "none" '' 0 IOTIMES_RANKS=none
chooses "a list" '1 4 5' 0 IOTIMES_RANKS=5,1,4-5
chooses "a list longer than N is cut" '0 1 4 5' 1 IOTIMES_RANKS=4-5,0-3
chooses "listed ranks that do not exist" '2' 1 IOTIMES_RANKS=2,9
chooses "a bad value gives the default" '0 1 2 3' 1 IOTIMES_RANKS=fastest
like "and its warning names what is accepted" "$stderr" 'fastest.*first, spread, node'
[ "$IOT_N" != 4 ] || chooses "the cap cannot be raised" '0 1 2 3' 1 IOTIMES_MAX_FILES=6
chooses "node, on one node" '0' 0 IOTIMES_RANKS=node
if [ "$IOT_MPI_FAMILY" = mpich ]; then
    chooses "node, on three" '0 2 4' 0 IOTIMES_RANKS=node MPIR_CVAR_NUM_CLIQUES=3 MPIR_CVAR_CLIQUES_BY_BLOCK=1
    chooses "node, on more than N" '0 3' 0 IOTIMES_RANKS=node MPIR_CVAR_NUM_CLIQUES=6 IOTIMES_MAX_FILES=2
else
    skip "node, on several" "only MPICH simulates nodes"
fi
dump="mpi_init; barrier; ${dump#*; }"
chooses "without collective calls, node goes by the host" 0 0 IOTIMES_RANKS=node IOTIMES_COLLECTIVE=0

dump='init; iteration_begin 1; iteration_end'
chooses "without MPI calls, the launcher's ranks share a folder" '0 1 3 4' 0 IOTIMES_RANKS=spread

drive_ranks 4 IOTIMES_COLLECTIVE=0 '@0 mpi_init; @2 mpi_init; iteration_begin 1; @0 mpi_summary; @0 finalize'
is "with collectives off, only some ranks need to call" "$(traced) $(summary run,,total ranks)" '0 1 2 3 4'

drive_ranks 4 'mpi_init 2; @3 region_begin mine; @3 region_end mine'
members=$(for folder in iotimes-out/2*; do
    echo "$(traced "$folder"):$(grep -c '^region,mine,total,1,0,1,[0-9.]*,[0-9.]*,1,' "$folder/summary.csv")"
done | sort | xargs)
is "sub-communicators get a run each, with ranks of their own" "$members" '0 1:0 0 1:1'

if have strace && ! have sanitizer && strace -o /dev/null true 2>/dev/null; then
    rm -rf iotimes-out
    # shellcheck disable=SC2016 # the inner shell expands it
    IOTIMES_RANKS=1 mpi_run 3 sh -c 'exec strace -o "calls.$$" -e trace=%file "$@"' sh \
        "$IOT_BUILD/tests/integration/drive-mpi" 'mpi_init; iteration_begin 1; flush; iteration_end'
    is "no rank's calling thread touches the output folder" \
        "$(traced) $(cat calls.* | grep -c -e iotimes-out -e 'trace\.[0-9]')" '1 0'
else
    skip "no rank's calling thread touches the output folder" "needs strace"
fi

done_testing
