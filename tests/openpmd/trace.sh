#!/bin/sh
# The plugin's trace has PIConGPU's lines with true sizes, and blames the right phase.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"
need tracer

# The shape of PIConGPU's published trace: rank 0 runs out of particles after 2 of 4 slices.
small_dump() {
    run mpi_run 2 "$dump" --cells 4x4x2 --particles 20 --slice 10 --imbalance 2 --iterations 1 "$@"
}

components() {
    for i; do
        printf '\tComponent %s prepare\n\tComponent %s flush\n\tComponent %s end\n' "$i" "$i" "$i"
    done
}

slice() {
    printf '\tslice %s prepare: %s bytes for %s particles from offset %s\n' "$@"
    printf '\tslice %s flush\n\tslice %s end\n' "$1" "$1"
}

expected() {
    echo "Beginning iteration 0"
    printf '\tIteration in %s\n' 'file dump-out/simData_000000.h5' 'stream dump-out/simData_#.h5'
    for name in E B; do
        echo "Begin write field $name: 384 bytes for 32 cells"
        components 0 1 2
    done
    for name in chargeDensity energyDensity; do
        echo "Begin write field e_all_$name: 128 bytes for 32 cells"
        components 0
    done
    echo "Begin write species e"
    slice 0 400 10 0
    slice 1 400 10 10
    slice 2 0 0 20
    slice 3 0 0 20
    printf '\tFlush species e\n\tFinished flush species\nClosing iteration 0\nDone.\n'
}

# Leaves the words of each line, without numbers.
words() {
    sed -e 's/[0-9][0-9]*//g' -e 's/[[:space:]][[:space:]]*/ /g' -e 's/^ //' -e 's/ $//'
}

small_dump
is "the lines and sizes are as expected, with empty slices" "$(events 0)" "$(expected)"
if have samples; then
    is "but for the file's, they are the lines of PIConGPU's own trace" "$(events 0 | sed 2,3d | words)" \
        "$(words <"$IOT_SAMPLES/picongpu-iteration-50.txt")"
else
    skip "they are the lines of PIConGPU's own trace" "needs samples"
fi
like "the summary has all ranks' bytes" "$(cat iotimes-out/latest/summary.csv)" \
    '^species,e,flush,10,2400,2,'
like "and the dump's file" "$(cat iotimes-out/latest/summary.csv)" '^dump,dump-out/simData_#\.h5,whole,1,'
like "run.json names HDF5" "$(cat iotimes-out/latest/run.json)" '"hdf5": *"[0-9]+\.[0-9]+'
like "and the output's file system" "$(cat iotimes-out/latest/run.json)" '"output_file_system"'

small_dump --independent
is "independent writes need no empty slices" "$(events 0)" "$(expected | grep -v 'slice [23]')"

# This variable makes HDF5 do collective writes independently.
export HDF5_MPI_OPT_TYPES=0
small_dump
unset HDF5_MPI_OPT_TYPES
like "a write that was not collective says so after its end" \
    "$(events 0 | sed -n '7,8p' | tr -d '\t\n')" '^Component 0 endNot collective: .'

mkdir -p blocked/simData_000000.h5
small_dump --output blocked
like "a failed dump is closed, with its reason" "$(events 0 | tr '\n' '|')" \
    '^Beginning iteration 0(..Iteration in [^|]*){2}.Closing iteration 0.Output failed: rank 0: .* Is a directory.Done\..$'

export IOTIMES_FLUSH_MS=0
relay blame 2 blame
done_testing
