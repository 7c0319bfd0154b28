# The fault suite: what docs/guarantees.md promises, shown on real processes.
FAULT_TESTS = tests/faults/killed.sh tests/faults/pressure.sh tests/faults/resources.sh \
    tests/faults/forks.sh tests/faults/order.sh tests/faults/folders.sh tests/faults/clocks.sh \
    tests/faults/stalls.sh tests/faults/many-ranks.sh tests/faults/property.sh \
    tests/faults/fuzzed.sh tests/faults/scale.sh tests/faults/interrupted.sh \
    tests/faults/schedules.sh tests/faults/handlers.sh tests/faults/space.sh \
    tests/faults/nodes.sh tests/faults/launchers.sh tests/faults/children.sh \
    tests/faults/many-nodes.sh
TESTS += $(FAULT_TESTS)
EXTRA_DIST += $(FAULT_TESTS) tests/faults/lib.sh tests/faults/audit.awk tests/faults/agree.awk \
    tests/faults/fuzz_settings.txt tests/faults/fuzz_summary.txt

if ENABLED
FAULT_WRAPS = -Wl,--wrap=mkdir,--wrap=openat,--wrap=write,--wrap=close,--wrap=statvfs \
    -Wl,--wrap=readlink,--wrap=pthread_create,--wrap=clock_gettime,--wrap=gethostname \
    -Wl,--wrap=iot_alloc,--wrap=iot_grow,--wrap=iot_free

check_LTLIBRARIES += tests/faults/libjob.la
tests_faults_libjob_la_SOURCES = tests/faults/job.c tests/faults/job.h tests/faults/chance.h \
    tests/faults/interrupt.c tests/faults/misuse.c tests/faults/process.c tests/faults/record.c

# The job on the library as it is installed; and on a copy with faults, without and with MPI.
check_PROGRAMS += tests/faults/job tests/faults/faulty-job
tests_faults_job_SOURCES = tests/faults/no_malloc.c
tests_faults_job_LDFLAGS = -no-install
tests_faults_job_LDADD = tests/faults/libjob.la libiotimes.la
tests_faults_faulty_job_SOURCES = tests/faults/inject.c
tests_faults_faulty_job_LDFLAGS = $(FAULT_WRAPS)
tests_faults_faulty_job_LDADD = tests/faults/libjob.la libiot-core.la

if HAVE_MPI
check_PROGRAMS += tests/faults/mpi-job
tests_faults_mpi_job_SOURCES = tests/faults/inject.c tests/faults/ranks.c src/mpi/mpi.c
tests_faults_mpi_job_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
tests_faults_mpi_job_LDFLAGS = $(FAULT_WRAPS)
tests_faults_mpi_job_LDADD = tests/faults/libjob.la libiot-core.la $(MPI_LIBS)
endif

if HAVE_HDF5
check_PROGRAMS += tests/faults/unclosed
tests_faults_unclosed_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS) $(MPI_CFLAGS)
tests_faults_unclosed_LDFLAGS = -no-install
tests_faults_unclosed_LDADD = libiotimes-mpi.la libiotimes.la $(HDF5_LIBS) $(MPI_LIBS)
endif

check_PROGRAMS += tests/faults/scripted
tests_faults_scripted_LDFLAGS = -no-install
tests_faults_scripted_LDADD = libiotimes.la

check_PROGRAMS += tests/faults/schedule
tests_faults_schedule_LDFLAGS = -no-install
tests_faults_schedule_LDADD = libiotimes.la

check_PROGRAMS += tests/faults/scale
tests_faults_scale_CPPFLAGS = $(TEST_CPPFLAGS)
tests_faults_scale_LDFLAGS = -Wl,--wrap=iot_grow,--wrap=iot_free
tests_faults_scale_LDADD = $(TAP_LIBS) libiot-core.la

check_PROGRAMS += tests/faults/many-nodes
tests_faults_many_nodes_SOURCES = tests/faults/many_nodes.c
tests_faults_many_nodes_LDADD = libiot-core.la

check_PROGRAMS += tests/faults/fuzz-settings tests/faults/fuzz-summary
tests_faults_fuzz_settings_SOURCES = tests/faults/fuzz_settings.c tests/faults/fuzz_replay.c \
    tests/faults/fuzz.h
tests_faults_fuzz_settings_LDADD = libiot-core.la
tests_faults_fuzz_summary_SOURCES = tests/faults/fuzz_summary.c tests/faults/fuzz_replay.c
tests_faults_fuzz_summary_LDADD = libiot-core.la
endif

# Runs libFuzzer on each target, in a build that is configured with
#   --enable-io-times=4 CC=clang
#   CFLAGS='-g -O1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
# What it finds stays in fuzz/; add it to the target's seeds.
FUZZ_SECONDS = 60
.PHONY: fuzz
fuzz: libiot-core.la
	for target in settings summary; do \
	    mkdir -p fuzz/$$target && \
	    split -l 1 $(srcdir)/tests/faults/fuzz_$$target.txt fuzz/$$target/seed- && \
	    $(LIBTOOL) --quiet --tag=CC --mode=link $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) \
	        -fsanitize=fuzzer -o fuzz/fuzz-$$target $(srcdir)/tests/faults/fuzz_$$target.c \
	        libiot-core.la $(LIBS) && \
	    fuzz/fuzz-$$target -max_total_time=$(FUZZ_SECONDS) -timeout=10 -close_fd_mask=2 \
	        -entropic_scale_per_exec_time=1 -artifact_prefix=fuzz/ fuzz/$$target || exit 1; \
	done
