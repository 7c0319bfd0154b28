#!/bin/sh
# The wrappers do no harm in a program that has no netCDF.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/../preload/lib.sh"
need_modules
have sanitizer && skip_all "this program has no sanitizer"

$IOT_CC -DLIBRARY -shared -fPIC -o libother.so "$IOT_SRC/tests/netcdf/absent.c"
$IOT_CC -fPIC -o program "$IOT_SRC/tests/netcdf/absent.c" -L. -lother "-Wl,-rpath,$PWD"
traced ./program
is "a program that looks for netCDF goes on, and reaches its own nc_close" "$status $stdout" \
    "0 absent unopened unharmed 1"
done_testing
