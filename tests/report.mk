# The tests of the iotimes command, and the report's benchmark.
REPORT_TESTS = tests/report/figures.sh tests/report/inputs.sh tests/report/summary.sh \
    tests/report/rules.sh tests/report/jobs.sh tests/report/views.sh tests/report/command.sh \
    tests/report/names.sh tests/report/fuzz.sh tests/report/page.sh tests/report/healthy.sh \
    tests/report/layers.sh tests/report/time.sh tests/report/calls.sh tests/report/scale.sh \
    tests/report/releases.sh tests/report/secrets.sh tests/report/files.sh \
    tests/report/file-totals.sh
TESTS += $(REPORT_TESTS)
# Other tests would slow the healthy jobs enough to give findings, so those run alone. So do 64 ranks,
# which would hold up the other tests for tenths of a second.
tests/faults/many-ranks.log: | $(filter-out tests/faults/many-ranks.log tests/gallery/causes.log \
    tests/report/healthy.log tests/openpmd/large.log,$(TEST_LOGS))
tests/gallery/causes.log: | $(filter-out tests/gallery/causes.log tests/report/healthy.log \
    tests/openpmd/large.log,$(TEST_LOGS))
tests/report/healthy.log: \
    | $(filter-out tests/report/healthy.log tests/openpmd/large.log,$(TEST_LOGS))
BENCHMARKS += tests/bench/report.sh tests/bench/page.sh
EXTRA_DIST += $(REPORT_TESTS) tests/bench/report.sh tests/bench/page.sh tests/bench/page.py \
    tests/report/lib.sh tests/report/secrets.txt \
    tests/report/generate.awk tests/report/mutate.awk tests/report/layers.awk \
    tests/report/collective.awk tests/report/page.py tests/report/browser.py tests/report/look.js \
    tests/report/format-1 tests/report/format-1-run tests/report/format-2 \
    tests/report/format-3 tests/report/nodes-1

check_PROGRAMS += tests/report/any-arguments
tests_report_any_arguments_LDADD = libiotimes.la

if HAVE_HDF5
check_PROGRAMS += tests/report/planted
tests_report_planted_CPPFLAGS = $(OPENPMD_CPPFLAGS)
tests_report_planted_LDADD = $(OPENPMD_LIBS)
endif

# Planted causes, for a test and a benchmark.
TESTS += tests/gallery/causes.sh
EXTRA_DIST += tests/gallery/causes.sh tests/gallery/lib.sh tests/gallery/scenes.txt \
    tests/gallery/netcdf.c tests/gallery/adios2_scenes.py tests/lib/slow_disk.c \
    tests/bench/gallery.sh tests/bench/gallery.awk
tests/gallery/netcdf.c.tidy: TIDY_FLAGS += \
    -isystem $$($(PKG_CONFIG) --variable=libdir netcdf-mpi)/netcdf/mpi/include

if HAVE_PRELOAD
if HAVE_MPI
BENCHMARKS += tests/bench/gallery.sh
check_PROGRAMS += tests/gallery/plain
tests_gallery_plain_SOURCES = tests/gallery/plain.c tests/gallery/scene.h
tests_gallery_plain_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
tests_gallery_plain_LDADD = $(MPI_LIBS)
endif
if HAVE_HDF5
check_PROGRAMS += tests/gallery/hdf5
tests_gallery_hdf5_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_gallery_hdf5_LDADD = $(UNEDITED_LIBS)
endif
endif
