#!/bin/sh
# Compiled out, by configure or by -DIOTIMES_DISABLE, a program keeps no trace of iotimes.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

sources=$IOT_SRC/tests/integration
flags="-I$IOT_BUILD/include -I$IOT_SRC/include -Wall -Wextra -Werror"
have tracer && flags="$flags -DIOTIMES_DISABLE"

# vanishes DESCRIPTION COMPILER SOURCE OPTION... builds a program without the library, and runs it.
# shellcheck disable=SC2086 # the compiler and the flags are lists
vanishes() {
    description=$1 compiler=$2 source=$3
    shift 3
    rm -f program program.o
    ok "$description compiles without warnings" $compiler $flags "$@" -c "$source" -o program.o
    unlike "$description has no iotimes symbol" "$(answer nm program.o)" iotimes
    $compiler program.o -o program
    ok "$description evaluates no argument and gets only zeros" ./program
}

vanishes "C at -O0" "$IOT_CC" "$sources/unevaluated.c" -O0 -std=c99 -pedantic
vanishes "C at -O2" "$IOT_CC" "$sources/unevaluated.c" -O2
if have cxx; then
    vanishes "C++" "$IOT_CXX" "$sources/unevaluated.c" -O0 -std=c++11 -pedantic -x c++
    vanishes "every guard" "$IOT_CXX" "$sources/guards.cpp" -O0 -std=c++11
else
    skip "C++" "needs cxx"
fi

if have fortran; then
    # shellcheck disable=SC2086
    $IOT_FC -DIOTIMES_DISABLE "$IOT_BUILD/src/fortran/iotimes.F90" "$sources/fortran-calls.f90" \
        -o fortran
    is "the Fortran module needs no library, and gives zeros" "$(./fortran)" "F 0 F F"
else
    skip "Fortran" "needs fortran"
fi
run ./program
is "no file appears" "$status $(existing iotimes-out)" "0 none"

echo '#include <iotimes.h>
int main(void) { return iotimes_region_begin(1.5); }' >wrong.c
# shellcheck disable=SC2086
run $IOT_CC $flags -c wrong.c
like "arguments are still type-checked" "$status $(echo "$stderr" | tr '\n' ' ')" '^[1-9].*wrong\.c:2.*double'

for path in "$IOT_SRC"/include/*.h; do
    header=$(basename "$path")
    sed -n 's/^IOTIMES_API .*[ *]\(iotimes_[a-z_0-9]*\)(.*/\1/p' "$path" >calls
    # The plugin works in both builds.
    case $header in iotimes_openpmd.h | iotimes_inline.h | iotimes_off.h | iotimes_config.h) continue ;; esac
    if grep -q '<mpi.h>' "$path" && ! have mpi; then continue; fi
    # shellcheck disable=SC2086
    echo "#include <$header>" | $IOT_CC $flags $IOT_MPI_CFLAGS -E -dM - |
        sed -n 's/^#define \(iotimes_[a-z_0-9]*\)(.*/\1/p' >macros
    ok "$header declares calls" test -s calls
    is "each has a compiled-out form" "$(outside macros <calls)" none
done
done_testing
