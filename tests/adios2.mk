# ADIOS2 under `iotimes run`. The tests compile their programs, against each of IOT_ADIOS2_PREFIXES.
ADIOS2_TESTS = tests/adios2/parallel.sh tests/adios2/cases.sh tests/adios2/languages.sh \
    tests/adios2/openpmd.sh
TESTS += $(ADIOS2_TESTS)
EXTRA_DIST += $(ADIOS2_TESTS) tests/adios2/lib.sh tests/adios2/programs tests/adios2/waves.warpx
