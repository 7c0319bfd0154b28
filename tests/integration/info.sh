#!/bin/sh
# iotimes info, and the manual's table of settings, which comes from it.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

run env IOTIMES_CLOCK=system IOTIMES_LEVEL=9 "$IOT_BUILD/tools/iotimes" info
is "info succeeds" "$status" 0
for part in MPI:$IOT_HAVE_MPI HDF5:$IOT_HAVE_HDF5 NVTX:$IOT_HAVE_NVTX CUDA:$IOT_HAVE_CUDA; do
    like "it tells of ${part%:*}" "$stdout" "^  ${part%:*} +${part#*:}"
done
if have tracer; then
    like "it names the clock" "$stdout" '^  clock +clock_gettime$'
else
    like "it says that the tracer is out" "$stdout" '^  tracer +compiled out'
fi
[ "$IOT_N" -le 0 ] || like "it gives N" "$stdout" "^  tracer .* $IOT_N "
like "it tells of Python" "$stdout" "^  Python +$IOT_HAVE_PYTHON"
like "it gives defaults" "$stdout" '^  default +iotimes-out$'
like "it warns of a bad setting" "$stderr" 'IOTIMES_LEVEL=9 is not valid'
is "it starts no run" "$status $(existing iotimes-out)" "0 none"

run iotimes info --markdown
is "docs/settings.md has the table that info --markdown prints" \
    "$(sed -n '/^| variable /,/^$/p' "$IOT_SRC/docs/settings.md")" "$stdout"

like "its help has an example" "$(iotimes info --help)" '^Example'
is "it gives the version" "$(iotimes info --version)" "iotimes $IOT_VERSION"
is "as does iotimes run" "$(iotimes run --version)" "iotimes $IOT_VERSION"
have hdf5 && is "and iotimes-dump" "$("$IOT_BUILD/tools/iotimes-dump" --version)" "iotimes-dump $IOT_VERSION"

run iotimes info --colour
is "an unknown option is wrong usage" "$status" 2

done_testing
