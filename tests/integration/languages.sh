#!/bin/sh
# The C++ guards and the Fortran module record what the C calls would.
# shellcheck source=tests/integration/drive.sh
. "$(dirname "$0")/drive.sh"

programs=$IOT_BUILD/tests/integration

# total KIND NAME COLUMN prints that column of every run's summary, as a plain number.
total() {
    awk -F, -v row="$1,$2" -v columns="$3" -f "$IOT_SRC/tests/integration/columns.awk" \
        iotimes-out/[!l]*/summary.csv | sed 's/\.0*$//'
}

# What both programs record after they have begun a field.
parts='>Component 2 prepare
>Component 2 flush
>Component 2 end
Begin write species e
>slice 1 prepare: 80 bytes for 10 particles from offset 20
>slice 1 flush
>slice 1 end
>Flush species e
>Finished flush species'

if have cxx; then
    run "$programs/guards"
    is "guards end everything once" "$status $stderr" "0 "
    is "an exception ends the phases that it leaves" "$(descriptions)" "Begin reading u: 6000000000 bytes
Done reading: 6000000000 bytes
Beginning iteration 7
>Iteration in file plot.7
>Iteration in stream plot.#
>Iteration in file more
Begin write field E: 800 bytes for 100 cells
$parts
Done.
Beginning iteration 8
Closing iteration 8
Done."
    is "a region's long name may be a temporary" "$(total region "$(printf '%0300d' 0 | tr 0 x)" max_s)" 1
    is "a guard ends its own region, not the latest" "$(total region outlasts max_s)" 2
    is "end() comes before the scope's" "$(total region early max_s) $(total region late max_s)" "4 12"
    is "layers and loops last for their scope" \
        "$(total layer ocean/mix max_s) $(total loop steps max_s)" "16 16"
    rm -r iotimes-out
else
    skip "C++" "needs cxx"
fi

if have fortran; then
    run "$programs/fortran-calls"
    is "Fortran's calls all match" "$status $stderr" "0 "
    is "strings are trimmed, and integers of any kind arrive whole" "$(descriptions)" \
        "Begin reading E: 6000000000 bytes
Done reading: 6000000000 bytes
Beginning iteration 5000000000
>Iteration in file plot.7
>Iteration in stream plot.#
Begin write field E: 6000000000 bytes for 100 cells
$parts
100%s sure
Closing iteration 5000000000
Done."
    is "totals can be read, and are printed in order" "$(echo "$stdout" | head -n 1)" "T 3 T T"
    like "the tables are printed" "$stdout" solve
    is "layers nest in sub-models" "$(total layer ocean/mix calls)" 3
    unlike "a reset forgets the warm-up" "$(cat $latest/summary.csv)" '^region,warm-up,total,[1-9]'
    like "metadata arrives" "$(cat iotimes-out/latest/run.json)" '"model": *"E"'
    run "$programs/fortran-calls" wrong
    is "bad sizes get one warning" "$(echo "$stderr" | grep -c 'negative or not an integer')" 1
    rm -r iotimes-out
else
    skip "Fortran" "needs fortran"
fi

if have mpi_fortran; then
    run mpi_run 4 "$programs/fortran-ensemble"
    is "an ensemble in Fortran ends cleanly" "$status $stderr" "0 "
    is "an integer communicator gets its run" "$(total region integer ranks)" 2
    is "so does a type(MPI_Comm)" "$(total region f08 ranks)" 2
else
    skip "Fortran's communicators" "needs mpi_fortran"
fi
done_testing
