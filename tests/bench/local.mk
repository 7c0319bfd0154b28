# `make bench`: it installs into a folder of its own, and measures through that copy.
EXTRA_DIST += tests/bench/all.sh tests/bench/watched.sh tests/bench/row.awk tests/bench/work

# What every benchmark links.
check_LTLIBRARIES += tests/bench/libmeasure.la
tests_bench_libmeasure_la_SOURCES = tests/bench/measure.c tests/bench/measure.h
# Without Libtool's script, and with a run path that gives way to LD_LIBRARY_PATH.
BENCH_FLAGS = -no-install -Wl,--enable-new-dtags

if ENABLED
BENCHMARKS += tests/bench/calls
EXTRA_PROGRAMS += tests/bench/calls
tests_bench_calls_SOURCES = tests/bench/calls.c tests/bench/cases.h tests/bench/level.c \
    tests/bench/phases.c tests/bench/regions.c tests/bench/run.c
tests_bench_calls_LDFLAGS = $(BENCH_FLAGS)
tests_bench_calls_LDADD = tests/bench/libmeasure.la libiotimes.la
endif

if HAVE_PRELOAD
BENCHMARKS += tests/bench/watched.sh
EXTRA_PROGRAMS += tests/bench/turns
tests_bench_turns_LDADD = tests/bench/libmeasure.la
endif

.PHONY: bench
bench_root = $(abs_top_builddir)/tests/scratch/installed
bench: everything
	@rm -rf '$(bench_root)' && $(MKDIR_P) '$(bench_root)'
	@$(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(bench_root)' >'$(bench_root)/log' 2>&1 || \
	    { cat '$(bench_root)/log' >&2; exit 1; }
	@$(AM_TESTS_ENVIRONMENT) $(SHELL) $(abs_top_srcdir)/tests/bench/all.sh \
	    '$(bench_root)$(bindir)' '$(bench_root)$(libdir)' $(BENCHMARKS)
