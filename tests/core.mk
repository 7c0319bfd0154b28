# The tracer's tests.
core_shell_tests = \
	tests/integration/trace.sh tests/integration/regions.sh tests/integration/steps.sh \
	tests/integration/documents.sh tests/integration/nvtx.sh tests/integration/info.sh \
	tests/integration/ranks.sh tests/integration/summary.sh tests/integration/manual.sh \
	tests/integration/layers.sh tests/integration/rounds.sh tests/integration/folds.sh \
	tests/integration/reads.sh tests/integration/streams.sh tests/integration/bursts.sh
TESTS += $(core_shell_tests)
EXTRA_DIST += $(core_shell_tests) tests/integration/drive.sh tests/integration/columns.awk \
    tests/integration/small-calls.awk tests/integration/announced.sh

if ENABLED
unit_tests = tests/unit/apart tests/unit/clock tests/unit/level tests/unit/quick tests/unit/steady \
    tests/unit/deadline tests/unit/heap tests/unit/spans tests/unit/threads
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
tests_unit_apart_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_apart_LDADD = $(TAP_LIBS) libiot-core.la
tests_unit_clock_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_clock_LDADD = $(TAP_LIBS) libiot-core.la
tests_unit_deadline_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_deadline_LDADD = $(TAP_LIBS) libiot-core.la
tests_unit_heap_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_heap_LDADD = $(TAP_LIBS) libiot-core.la
tests_unit_level_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_level_LDADD = $(TAP_LIBS) libiotimes.la
tests_unit_quick_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_quick_LDADD = $(TAP_LIBS) libiotimes.la
tests_unit_spans_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_spans_LDADD = $(TAP_LIBS) libiot-core.la
tests_unit_steady_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_steady_LDADD = $(TAP_LIBS) libiotimes.la
tests_unit_threads_CPPFLAGS = $(TEST_CPPFLAGS)
tests_unit_threads_LDADD = $(TAP_LIBS) libiotimes.la

TESTS += tests/integration/board
check_PROGRAMS += tests/integration/board
tests_integration_board_CPPFLAGS = $(TEST_CPPFLAGS)
tests_integration_board_LDADD = $(TAP_LIBS) libiot-core.la

check_PROGRAMS += tests/integration/bursts
tests_integration_bursts_LDADD = libiot-core.la

check_LTLIBRARIES += tests/integration/libdrive.la
tests_integration_libdrive_la_SOURCES = tests/integration/drive.c tests/integration/drive-io.c \
    tests/integration/drive.h
check_PROGRAMS += tests/integration/drive-serial
tests_integration_drive_serial_LDADD = tests/integration/libdrive.la libiotimes.la
check_PROGRAMS += tests/integration/solver
tests_integration_solver_LDADD = libiotimes.la

if HAVE_MPI
check_PROGRAMS += tests/integration/drive-mpi
tests_integration_drive_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
tests_integration_drive_mpi_LDADD = tests/integration/libdrive.la libiotimes-mpi.la libiotimes.la $(MPI_LIBS)
endif

if HAVE_NVTX
check_LTLIBRARIES += tests/integration/nvtx-spy.la
tests_integration_nvtx_spy_la_CPPFLAGS = $(AM_CPPFLAGS) $(NVTX_CFLAGS)
tests_integration_nvtx_spy_la_LDFLAGS = $(TEST_MODULE_FLAGS)
endif
endif
