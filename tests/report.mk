# The tests of the iotimes command, and the report's benchmark.
REPORT_TESTS = tests/report/figures.sh tests/report/inputs.sh tests/report/summary.sh \
    tests/report/rules.sh tests/report/jobs.sh tests/report/views.sh tests/report/command.sh \
    tests/report/names.sh tests/report/fuzz.sh tests/report/page.sh tests/report/healthy.sh \
    tests/report/layers.sh tests/report/time.sh tests/report/calls.sh tests/report/scale.sh \
    tests/report/releases.sh tests/report/secrets.sh tests/report/files.sh \
    tests/report/file-totals.sh
TESTS += $(REPORT_TESTS)
# Other tests would slow the healthy jobs enough to give findings, so those run alone.
tests/report/healthy.log: \
    | $(filter-out tests/report/healthy.log tests/openpmd/large.log,$(TEST_LOGS))
BENCHMARKS += tests/bench/report.sh
EXTRA_DIST += $(REPORT_TESTS) tests/bench/report.sh tests/report/lib.sh tests/report/secrets.txt \
    tests/report/generate.awk tests/report/mutate.awk tests/report/layers.awk \
    tests/report/drive-page.js tests/report/format-1 tests/report/format-1-run tests/report/format-2 \
    tests/report/format-3 tests/report/nodes-1

check_PROGRAMS += tests/report/any-arguments
tests_report_any_arguments_LDADD = libiotimes.la

if HAVE_HDF5
check_PROGRAMS += tests/report/planted
tests_report_planted_CPPFLAGS = $(OPENPMD_CPPFLAGS)
tests_report_planted_LDADD = $(OPENPMD_LIBS)
endif
