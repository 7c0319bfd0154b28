# The tests of plain files under `iotimes run`: POSIX and stdio.
FILE_TESTS = tests/files/suites.sh tests/files/many.sh tests/files/simulations.sh \
    tests/files/slow.sh tests/files/harm.sh tests/files/posix.sh tests/files/stdio.sh \
    tests/files/languages.sh tests/files/dumps.sh tests/files/descriptors.sh \
    tests/files/scripts.sh tests/files/unseen.sh
TESTS += $(FILE_TESTS)
EXTRA_DIST += $(FILE_TESTS) tests/files/lib.sh tests/files/sums.awk tests/files/strace.awk \
    tests/files/objects.py tests/files/melt.lmp tests/files/plasma.warpx tests/files/tool.c \
    tests/files/slow_fs.c
tests/files/slow_fs.c.tidy: TIDY_FLAGS += $$($(PKG_CONFIG) --cflags fuse3 | sed 's/-I/-isystem /g')

if HAVE_PRELOAD
check_LTLIBRARIES += tests/files/libscenario.la
tests_files_libscenario_la_SOURCES = tests/files/scenario.c tests/files/scenario.h

check_PROGRAMS += tests/files/posix tests/files/stdio tests/files/descriptors tests/files/dumps \
    tests/files/results tests/files/signals tests/files/threads \
    tests/files/frugal tests/files/operations tests/files/handle
# These two call each function by the name that they spell.
SPELT_CFLAGS = $(AM_CFLAGS) -fno-builtin -U_FORTIFY_SOURCE
tests_files_posix_CFLAGS = $(SPELT_CFLAGS)
tests_files_posix_LDADD = tests/files/libscenario.la -lrt
tests_files_stdio_CFLAGS = $(SPELT_CFLAGS)
tests_files_stdio_LDADD = tests/files/libscenario.la
tests_files_descriptors_LDADD = tests/files/libscenario.la
tests_files_dumps_LDADD = tests/files/libscenario.la
tests_files_results_LDADD = tests/files/libscenario.la
tests_files_signals_LDADD = tests/files/libscenario.la
tests_files_threads_LDADD = tests/files/libscenario.la
tests_files_frugal_LDADD = tests/files/libscenario.la
tests_files_operations_LDADD = tests/files/libscenario.la

if HAVE_CXX
check_PROGRAMS += tests/files/streams
tests_files_streams_SOURCES = tests/files/streams.cpp
endif

if HAVE_FORTRAN
check_PROGRAMS += tests/files/units
tests_files_units_SOURCES = tests/files/units.f90
endif

if HAVE_MPI
check_PROGRAMS += tests/files/ranks
tests_files_ranks_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
tests_files_ranks_LDADD = tests/files/libscenario.la $(MPI_LIBS)
endif

if HAVE_HDF5
check_PROGRAMS += tests/files/dataset
tests_files_dataset_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_files_dataset_LDADD = $(UNEDITED_LIBS)
endif
endif
