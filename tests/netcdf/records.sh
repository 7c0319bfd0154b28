#!/bin/sh
# Records along the unlimited dimension are dumps. records.c explains the scripts.
# shellcheck source=tests/netcdf/lib.sh
. "$(dirname "$0")/lib.sh"
build "$IOT_CC" records.c -lnetcdf

# gives DESCRIPTION SCRIPT BYTES: those are the dumps, by the summary and by the trace alone.
gives() {
    count=$(echo "$3" | awk -F , '{ print NF }')
    # shellcheck disable=SC2086 # a list
    undisturbed "$count" traced ./program "$format" $2
    is "$format: $1" "$(told) $(dumps bytes) $(figure dumps "$latest/trace.0.txt")" "0 $3 $count"
}

for format in classic netcdf4; do
    gives "each record is a dump, also without a pause" \
        '+a.nc t0 u0 v0 t1 u1 v1 t2 u2 v2 .' 16008,16008,16008
    gives "pauses and syncs within a record begin none" \
        '+a.nc t0 _ u0/ ! _ U0 ! _ v0 t1 _ u1/ _ U1 _ v1 .' 16008,16008
    gives "what does not grow belongs to the first" '+a.nc g ! _ u0 ! _ u1 .' 16000,8000
    gives "a file may be opened for each record" '+a.nc . =a.nc u0 v0 . =a.nc u1 v1 . =a.nc u2 v2 .' \
        16000,16000,16000
    gives "or for each variable" '+a.nc u0 . _ =a.nc v0 . _ =a.nc u1 . _ =a.nc v1 .' 16000,16000
    gives "or be made for each" '+a1.nc g u0 . +a2.nc g u0 . +a3.nc g u0 .' 16000,16000,16000
    gives "or for every two" '+a1.nc u0 u1 . +a2.nc u0 u1 .' 8000,8000,8000,8000
    gives "two files of a pattern may grow together" '+a1.nc ^ +a2.nc u0 ^ u0 ^ u1 ^ u1 . ^ .' 16000,16000
    gives "all times may be written first" '+a.nc T u0 u1 u2 u3 .' 8032,8000,8000,8000
    gives "a variable may be left out, or lag" '+a.nc u0 v1 u1 u2 v1 u3 .' 8000,16000,16000,8000
    gives "a record that is overwritten is a dump each time" '+a.nc u0 ! _ u0 ! _ u0 .' 8000,8000,8000
    gives "also if two take turns" '+a.nc u0 _ u1 _ u0 _ u1 .' 8000,8000,8000,8000
done
format=classic
gives "a file that is written variable by variable is one dump" '+a.nc u0 u1 u2 v0 v1 v2 .' 48000
format=netcdf4
gives "and so is a long series of single numbers" '+a.nc m .' 160000

traced ./program classic +a.nc t0 _ _ _ _ _ u0 .
below "computing within a record is no output" "$(figure ms)" 300
done_testing
