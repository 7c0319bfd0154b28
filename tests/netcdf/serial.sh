#!/bin/sh
# Serial netCDF from C: names, bytes, and who is charged for data that move in another call.
# shellcheck source=tests/netcdf/lib.sh
. "$(dirname "$0")/lib.sh"
build "$IOT_CC" serial.c -lnetcdf

for format in classic netcdf4; do
    traced ./program $format
    is "$format: each selection has its bytes in the file's type, and a refused one has none" \
        "$(told) $(moved flush | xargs)" \
        "0 /block 120 /grown 72 /mapped 7 /one 4 /other 400 /scalar 8 /strided 160 /whole 400"
    is "and so has reading" "$(moved read | xargs)" "/block 40 /grown 72"
    is "calls that are refused fail no dump" "$(figure dumps) $(figure failed_dumps)" "1 0"
    as_traced "the trace tells the same"
    as_untraced "the file is the same as without iotimes" ../program $format
done
like "the run names netCDF's version, and HDF5's" \
    "$(grep -E '"(netcdf|hdf5)": "[0-9][0-9.]*"' $latest/run.json | xargs)" 'netcdf.*hdf5|hdf5.*netcdf'

traced ./program groups
is "variables go by their paths; strings and sequences count what they hold" \
    "$(told) $(moved flush | xargs)" "0 /names 5 /ocean/T 40 /ocean/deep/T 80 /pairs 48 /rows 28"
is "HDF5 is a layer beneath" "$(layers /ocean/T)" "hdf5 netcdf"
traced --apis hdf5,posix ./program groups
is "without netCDF among the APIs, HDF5 gives the same names" \
    "$(told) $(moved flush | grep /T | xargs) $(layers /ocean/T)" "0 /ocean/T 40 /ocean/deep/T 80 hdf5"
traced --apis netcdf ./program groups
is "and netCDF needs no other" "$(told) $(figure bytes) $(layers /ocean/T)" "0 201 netcdf"

# mostly DESCRIPTION NAME OTHER MS: the first variable has the planted delay, and the other has not.
mostly() {
    at_least "$1" "$(ms "$2")" "$4"
    below "and not to $3" "$(ms "$3")" "$(ms "$2" | awk '{ print $1 / 2 }')"
}

slowly traced ./program fill
mostly "filling in enddef is charged to the variable" /large /unfilled 290
within "by its bytes" "$(sum dataset /small flush mean_s | awk '{ print 3 * $1 }')" \
    "$(sum dataset /large flush mean_s)" 1
is "which do not count as output" "$(told) $(figure bytes)" "0 0"

slowly traced ./program fill-record
mostly "so is filling a new record" /field /time 190
is "in which only the write counts" "$(told) $(moved flush)" "0 /time 8"

./program tight
slowly traced ./program add
mostly "data that a longer header pushes back are charged to their variable" /old /new 290
./program roomy
slowly traced ./program add
at_least "if the header has room, the new variable has the time" "$(ms /new)" 95
is "and the old one has none" "$(told) $(sums dataset /old flush mean_s)" "0 none"

for way in close sync; do
    slowly traced ./program $way
    at_least "what the chunk cache holds until $way is charged to its variable" "$(ms /packed)" 190
done
is "and each such call counts once" "$(sum api '.*' 'netcdf close' calls) $(sum api '.*' 'netcdf sync' calls)" "1 1"
slowly traced ./program next
mostly "also when the next variable's write flushes it" /packed /next 190
is "each has one write" "$(told) $(sums dataset '.*' flush calls bytes | xargs)" "0 /next 1 100 /packed 1 2000000"
as_traced "the trace tells the same"

traced ./program memory
is "a file that stays in memory is no output" "$(told) $(figure bytes) $(figure dumps)" "0 0 0"
traced ./program refused
is "one that cannot be created is a failed dump" "$(told) $(figure dumps) $(figure failed_dumps)" "0 0 1"
done_testing
