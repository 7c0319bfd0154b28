#!/bin/sh
# The bindings for C, Fortran and Python.
# shellcheck source=tests/adios2/lib.sh
. "$(dirname "$0")/lib.sh"
need_adios2

# check LANGUAGE COMMAND...
check() {
    language=$1
    shift
    rm -rf out.bp
    traced "$@"
    is "$version from $language: three dumps of u, which are read back" \
        "$(told) $(variables flush), $(variables read | grep -o 'u [0-9]*'), $(figures dumps bytes)" \
        "0 u 24000, u 24000, 3 24000"
}

for installation in $IOT_ADIOS2_PREFIXES; do
    use "$installation"
    build "$IOT_CC" steps.c -ladios2_c
    check C ./program
    if have fortran; then
        build "$IOT_FC" steps.f90 "-I$prefix/include/adios2/fortran" -ladios2_fortran
        check Fortran ./program
    fi
    check Python "$prefix/bin/python" -B "$sources_here/steps.py"
done
done_testing
