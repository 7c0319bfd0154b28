#!/bin/sh
# openPMD is the same through ADIOS2 as through HDF5.
# shellcheck source=tests/adios2/lib.sh
. "$(dirname "$0")/lib.sh"

records() {
    written 2>/dev/null | grep -E '(field|species).* [1-9][0-9]*$'
}

warpx() {
    warpx_name=$1
    shift
    rm -rf diags
    OMP_NUM_THREADS=1 run "$iotimes" run --run-id "$warpx_name" "$IOT_WARPX" "$@"
}

# compare INPUT ITERATIONS NAMES
compare() {
    rm -rf iotimes-out
    warpx h5 "$1" d.openpmd_backend=h5
    expected=$(records)
    is "WarpX on ${1##*/} writes iterations $2 with h5" "$(told) $(dumps iteration)" "0 $2"
    for form in bp5-v bp4-g bp-f; do
        warpx $form "$1" d.openpmd_backend=${form%-*} d.openpmd_encoding=${form#*-}
        is "and with ${form%-*}, in encoding ${form#*-}" "$(told) $(dumps iteration)" "0 $2"
        is "where each component has the same bytes" "$(records)" "$expected"
    done
    is "through ADIOS2" "$(sums api '.*' 'adios2 write' calls | cut -d ' ' -f 1 | xargs)" "$3"
    run "$iotimes" diff --all iotimes-out/h5 iotimes-out/bp-f
    like "diff compares a field of the two" "$status $stdout" '^  E flush  *[0-9.]*  *[0-9.]* '
}

if have "$IOT_WARPX"; then
    compare "$IOT_SRC/tests/adios2/waves.warpx" 0,3,6 "E e j rho"
    have samples && compare "$IOT_SAMPLES/warpx-3d.inputs" 0,2,4 "B E electrons rho"
else
    skip "WarpX is traced" "needs WarpX"
fi

if "$IOT_OPENPMD_PYTHON" -c 'import openpmd_api; assert openpmd_api.variants["adios2"]' 2>/dev/null; then
    for series in "file_%T.bp5 file_based" "group.bp4 group_based" "variable.bp5 variable_based"; do
        # shellcheck disable=SC2086 # two words
        traced "$IOT_OPENPMD_PYTHON" -B "$sources_here/series.py" $series
        is "openPMD-api's $series has its iterations, and meshes in a group of its own" \
            "$(told) $(dumps iteration) $(records | xargs)" "0 100,200 100 field E x 8000 \
100 species e position/y 8000 200 field E x 8000 200 species e position/y 8000"
    done
else
    skip "openPMD-api is traced" "needs openpmd_api with ADIOS2"
fi
done_testing
