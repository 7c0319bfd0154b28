#!/bin/sh
# What the plugin writes reads back, is valid openPMD, and is what the first release wrote.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"

relay fields 3 fields
validate fields/pieces/0.h5
validate fields/gaps/0.h5
validate fields/gaps/1.h5

relay species 3 species
validate species/collective/0.h5
read_with_api "openPMD-api reads empty and constant species" sparse 'species/collective/%T.h5'

run mpi_run 2 "$IOT_BUILD/tests/openpmd/example"
is "the manual's example runs" "$status $(ls out)" "0 example_50.h5"
read_with_api "openPMD-api reads its values and units" example 'out/example_%T.h5'

kept=$IOT_SRC/tests/openpmd/example_50.h5
read_with_api "and those of the file that release 1.0.0 wrote" example "$kept"

# contents FILE prints everything but the file's name and date.
contents() {
    h5dump "$1" | sed -e 1d -e '/"20[0-9-]* [0-9:]* +0000"/d'
}
if ! have h5dump; then
    skip "the two files hold the same" "needs h5dump"
elif contents "$kept" >kept.txt && grep -q particlePatches kept.txt; then
    contents out/example_50.h5 >new.txt
    ok "the two files hold the same" alike kept.txt new.txt
else
    fail "the two files hold the same" "h5dump cannot read $kept"
fi
done_testing
