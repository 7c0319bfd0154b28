# The tests of the output plugin and of iotimes-dump, and the plugin's benchmark.
OPENPMD_TESTS = tests/openpmd/values.sh tests/openpmd/failures.sh tests/openpmd/trace.sh \
    tests/openpmd/dump.sh tests/openpmd/device.sh tests/openpmd/large.sh \
    tests/openpmd/bad-disk.sh tests/openpmd/files.sh
TESTS += $(OPENPMD_TESTS)
EXTRA_DIST += $(OPENPMD_TESTS) tests/openpmd/lib.sh tests/openpmd/read.py \
    tests/openpmd/example_50.h5 tests/bench/openpmd.sh

if HAVE_HDF5
OPENPMD_TEST_CPPFLAGS = $(OPENPMD_CPPFLAGS) -I$(top_srcdir)/tests/lib
OPENPMD_TEST_LIBS = tests/openpmd/libcommon.la $(TAP_LIBS) $(OPENPMD_LIBS)

check_LTLIBRARIES += tests/openpmd/libcommon.la tests/openpmd/spoil.la tests/openpmd/bad-disk.la
tests_openpmd_libcommon_la_SOURCES = tests/openpmd/common.c tests/openpmd/common.h
tests_openpmd_libcommon_la_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_spoil_la_SOURCES = tests/openpmd/spoil.c
tests_openpmd_spoil_la_CPPFLAGS = $(OPENPMD_CPPFLAGS)
tests_openpmd_spoil_la_LDFLAGS = $(TEST_MODULE_FLAGS)
tests_openpmd_bad_disk_la_SOURCES = tests/openpmd/bad-disk.c
tests_openpmd_bad_disk_la_LDFLAGS = $(TEST_MODULE_FLAGS)

check_PROGRAMS += tests/openpmd/example
tests_openpmd_example_SOURCES = docs/examples/openpmd.c
tests_openpmd_example_CPPFLAGS = $(OPENPMD_CPPFLAGS)
tests_openpmd_example_LDADD = $(OPENPMD_LIBS)

check_PROGRAMS += tests/openpmd/fields
tests_openpmd_fields_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_fields_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/species
tests_openpmd_species_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_species_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/misuse
tests_openpmd_misuse_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_misuse_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/faults
tests_openpmd_faults_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_faults_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/space
tests_openpmd_space_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_space_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/blame
tests_openpmd_blame_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_blame_LDADD = $(OPENPMD_TEST_LIBS)

check_PROGRAMS += tests/openpmd/large
tests_openpmd_large_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS)
tests_openpmd_large_LDADD = $(OPENPMD_TEST_LIBS)

if HAVE_CUDA
check_PROGRAMS += tests/openpmd/device
tests_openpmd_device_CPPFLAGS = $(OPENPMD_TEST_CPPFLAGS) $(CUDA_CFLAGS)
tests_openpmd_device_LDADD = $(OPENPMD_TEST_LIBS) libiot-staging.la tests/doubles/libcuda.la
endif

BENCHMARKS += tests/bench/openpmd.sh
EXTRA_PROGRAMS += tests/bench/openpmd-rate
tests_bench_openpmd_rate_CPPFLAGS = $(OPENPMD_CPPFLAGS)
tests_bench_openpmd_rate_LDFLAGS = $(BENCH_FLAGS)
tests_bench_openpmd_rate_LDADD = tests/bench/libmeasure.la $(OPENPMD_LIBS)
tests/bench/openpmd.sh: tests/bench/openpmd-rate$(EXEEXT)
endif

# Writing gigabytes can stall the disk for seconds, of which other tests' jobs would rightly warn.
tests/openpmd/large.log: | $(filter-out tests/openpmd/large.log,$(TEST_LOGS))
