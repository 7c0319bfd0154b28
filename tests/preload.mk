# The tests of `iotimes run` and libiotimes-pmpi, and their benchmark.
PRELOAD_TESTS = tests/preload/command.sh tests/preload/hdf5.sh tests/preload/bytes.sh \
    tests/preload/closes.sh tests/preload/dumps.sh tests/preload/harmless.sh \
    tests/preload/modern.sh tests/preload/mpi.sh tests/preload/real.sh
PRELOAD_TESTS += tests/preload/mpirun.sh tests/preload/spawn.sh tests/preload/family.sh
PRELOAD_TESTS += tests/preload/mpiio.sh
TESTS += $(PRELOAD_TESTS)
EXTRA_DIST += $(PRELOAD_TESTS) tests/preload/lib.sh tests/preload/written.awk tests/preload/spy.c \
    tests/preload/output.h tests/preload/loader.c tests/preload/weak.c tests/preload/modern.c \
    tests/preload/held.py tests/preload/workers.py tests/preload/write.py
EXTRA_DIST += tests/preload/mpiio-strange.c tests/preload/mpiio-tool.c

UNEDITED_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS) $(MPI_CFLAGS)
UNEDITED_LIBS = $(HDF5_LIBS) $(MPI_LIBS)
# Without Libtool's script in between, these are the process that `iotimes run` becomes.
LINKED_FLAGS = -no-install

if HAVE_MPI
check_PROGRAMS += tests/preload/delays tests/preload/stats
tests_preload_delays_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_delays_LDADD = $(MPI_LIBS)
tests_preload_stats_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_stats_LDFLAGS = $(LINKED_FLAGS)
tests_preload_stats_LDADD = libiotimes-pmpi.la libiotimes-mpi.la libiotimes.la $(MPI_LIBS)

check_PROGRAMS += tests/preload/spawn tests/preload/newer tests/preload/newer-linked
tests_preload_spawn_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_spawn_LDADD = $(MPI_LIBS)
tests_preload_newer_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_newer_LDADD = $(MPI_LIBS)
tests_preload_newer_linked_SOURCES = tests/preload/newer.c
tests_preload_newer_linked_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_newer_linked_LDFLAGS = $(LINKED_FLAGS)
tests_preload_newer_linked_LDADD = $(tests_preload_stats_LDADD)

check_PROGRAMS += tests/preload/mpiio
tests_preload_mpiio_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_mpiio_LDADD = $(MPI_LIBS)
endif

if HAVE_MPI_FORTRAN
check_PROGRAMS += tests/preload/fortran
tests_preload_fortran_SOURCES = tests/preload/fortran.f90
tests_preload_fortran_FCFLAGS = $(AM_FCFLAGS) $(MPI_FCFLAGS)
# Debian's Open MPI wrapper leaves out the folder of its own -lmpi, which may then be MPICH.
tests_preload_fortran_LDADD = $(MPI_FCLIBS) $(MPI_LIBS)
check_PROGRAMS += tests/preload/spawner
tests_preload_spawner_SOURCES = tests/preload/spawner.f90
tests_preload_spawner_FCFLAGS = $(tests_preload_fortran_FCFLAGS)
tests_preload_spawner_LDADD = $(tests_preload_fortran_LDADD)
check_PROGRAMS += tests/preload/mpiio-fortran
tests_preload_mpiio_fortran_SOURCES = tests/preload/mpiio-fortran.f90
# mpif.h is not standard Fortran, and does not pass strict warnings.
tests_preload_mpiio_fortran_FCFLAGS = $(FOLDER_FCFLAGS) $(MPI_FCFLAGS)
tests_preload_mpiio_fortran_LDADD = $(tests_preload_fortran_LDADD)
endif

if HAVE_PRELOAD
if HAVE_HDF5
check_PROGRAMS += tests/preload/serial tests/preload/parallel tests/preload/linked \
    tests/preload/bytes tests/preload/closes tests/preload/dumps tests/preload/referenced
tests_preload_bytes_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_bytes_LDADD = $(UNEDITED_LIBS)
tests_preload_closes_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_closes_LDADD = $(UNEDITED_LIBS)
tests_preload_dumps_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_dumps_LDADD = $(UNEDITED_LIBS)
tests_preload_referenced_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_referenced_LDADD = $(UNEDITED_LIBS)
tests_preload_serial_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_serial_LDADD = $(UNEDITED_LIBS)
tests_preload_parallel_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_parallel_LDADD = $(UNEDITED_LIBS)
tests_preload_linked_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_linked_LDFLAGS = $(LINKED_FLAGS)
tests_preload_linked_LDADD = libiotimes-mpi.la libiotimes.la $(UNEDITED_LIBS)

check_LTLIBRARIES += tests/preload/tool.la
tests_preload_tool_la_SOURCES = tests/preload/tool.c
tests_preload_tool_la_CPPFLAGS = $(UNEDITED_CPPFLAGS)
tests_preload_tool_la_LDFLAGS = $(TEST_MODULE_FLAGS)
endif
endif
