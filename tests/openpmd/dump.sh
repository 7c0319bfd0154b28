#!/bin/sh
# iotimes-dump writes what it is asked to, reads it back, and refuses what makes no sense.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"

run mpi_run 4 "$dump" --cells 6x5x4 --particles 100 --slice=30 --imbalance 2.5 --iterations 2 \
    --output a/b --ids --verify --timing --hint cb_nodes=1
is "4 ranks succeed, and leave a file per iteration" "$status $(echo a/b/* a/b/.[!.]*)" \
    "0 a/b/simData_000000.h5 a/b/simData_000001.h5 a/b/.[!.]*"
like "it says what it writes" "$stdout" '^4 ranks, 6x10x8 cells, 550 particles, collective writes$'
like "it shows progress and the rate" "$stdout" '^dump 2 of 2: .* MB/s, a/b/simData_000001.h5$'
like "it has read everything back" "$stdout" '^verified'
validate a/b/simData_000001.h5
read_with_api "openPMD-api reads the right values" dump 'a/b/simData_%T.h5' 2 6x10x8 100,100,100,250
if have tracer; then
    for row in step output particles 'write fields'; do
        like "--timing prints the row '$row'" "$(echo "$stdout" | sed '1,/^verified/d')" "$row"
    done
else
    like "--timing says that there is no tracer" "$stderr" 'enable-io-times'
    is "and nothing is traced" "$status $(existing iotimes-out)" "0 none"
fi

run mpi_run 3 "$dump" --cells 1x1x1 --particles 7 --imbalance 0 --iterations 1 --independent \
    --sync --verify --hint romio_ds_write=disable --hint ind_wr_buffer_size=4096
like "independent writes, with a rank that has no particles" "$stdout" '^verified'
for hints in cb_buffer_size=16 'cb_buffer_size=40 --hint cb_nodes=3'; do
    # shellcheck disable=SC2086 # a list
    run mpi_run 4 "$dump" --cells 3x2x2 --particles 5 --iterations 1 --verify --hint $hints
    like "interleaved blocks, with $hints" "$stdout" '^verified'
done
run mpi_run 1 "$dump" --cells 3x2x1 --particles 0 --iterations 1 --no-reserve --verify
like "one rank, with an empty species" "$stdout" '^verified'
validate dump-out/simData_000000.h5

# A library that spoils one byte of each write, as a bad disk would.
if have shared && ! have sanitizer; then
    export LD_PRELOAD="$IOT_BUILD/tests/openpmd/.libs/spoil.so"
    run mpi_run 1 "$dump" --cells 3x2x1 --particles 5 --verify
    unset LD_PRELOAD
    like "--verify notices a wrong value" "$(complaint)" '^1 .* /data/0/meshes/E/x has a wrong'
fi

run "$dump" --help
is "--help succeeds" "$status" 0
like "with an example" "$stdout" '^  mpiexec -n [0-9]+ iotimes-dump '
is "the man page has the same options" \
    "$(sed -n '/^\.TP/{n;s/\\-/-/g;s/^\.BI* \(--[a-z-]*\).*/\1/p;}' "$IOT_SRC/docs/iotimes-dump.1")" \
    "$(echo "$stdout" | sed -n 's/^  \(--[a-z-]*\).*/\1/p')"

# refuses PATTERN ARGUMENT...
refuses() {
    pattern=$1
    shift
    run mpi_run 1 "$dump" "$@"
    like "refused: $*" "$(complaint)" "^2 iotimes-dump: $pattern"
}
refuses "--cells takes three numbers.*'8x8'" --cells 8x8
refuses "--cells takes three numbers" --cells 8x0x8
refuses "--particles takes a whole number" --particles -1
refuses "--slice takes a whole number from 1" --slice 0
refuses "--imbalance takes a factor" --imbalance nan
refuses "--hint takes KEY=VALUE" --hint cb_nodes
refuses "--output needs a value" --output
refuses "unknown option '--cell'" --cell 1x1x1
done_testing
