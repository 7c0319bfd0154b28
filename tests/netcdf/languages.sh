#!/bin/sh
# Classic netCDF from Fortran, and xarray's to_netcdf, whose netCDF is loaded privately.
# shellcheck source=tests/netcdf/lib.sh
. "$(dirname "$0")/lib.sh"

# A module can be read only by a compiler like the one that wrote it.
echo 'use netcdf; end' >probe.f90
if have fortran && $IOT_FC -c "-I$IOT_NETCDF/include" probe.f90 2>/dev/null; then
    build "$IOT_FC" classic.f90 -lnetcdff
    slowly traced ./program
    is "Fortran's variables have their bytes" "$(told) $(moved flush | xargs)" \
        "0 /depth 320000 /temperature 2560000 /time 32"
    is "each record is a dump" "$(dumps bytes)" 960008,640008,640008,640008
    as_timed "the output time is the program's"
    is "POSIX is a layer beneath" "$(layers /temperature)" "netcdf posix"
    as_traced "the trace tells the same"
    as_untraced "the file is the same as without iotimes" ../program
    rm classic.nc
else
    skip "netCDF from Fortran" "needs a compiler that can read netcdf.mod"
fi

# In a classic file, each new variable moves the others, so that five times as much is written.
export SLOW_NS=300
for format in NETCDF4 NETCDF3_64BIT; do
    [ $format = NETCDF4 ] || SLOW_NS=50
    slowly traced "$IOT_NETCDF/bin/python" -B "$here/export.py" $format
    is "xarray's variables in $format have their bytes" "$(told) $(moved flush | xargs)" \
        "0 /mask 300000 /rain 2400000 /time 48 /wind 4800000 /x 9600"
    is "each file is a dump" "$(dumps bytes)" 2503216,2503216,2503216
    is "and one is read" "$(sums dataset '/(wind|rain|mask)' read bytes | xargs)" \
        "/mask 100000 /rain 800000 /wind 1600000"
    as_timed "the output time is the program's"
    at_least "the largest variable has the time that its data took" "$(ms /wind)" $((4 * SLOW_NS))
    as_traced "the trace tells the same"
    as_untraced "the files are the same as without iotimes" "$IOT_NETCDF/bin/python" -B "$here/export.py" $format
done
done_testing
