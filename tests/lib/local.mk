# How tests are run, and the helpers that they share.
TAP_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
IN_SCRATCH = $(SHELL) $(abs_top_srcdir)/tests/lib/in-scratch.sh

AM_TESTS_ENVIRONMENT = IOT_BUILD='$(abs_top_builddir)'; export IOT_BUILD;
TEST_EXTENSIONS = .sh
SH_LOG_DRIVER = $(TAP_DRIVER)
SH_LOG_COMPILER = $(SHELL)
LOG_DRIVER = $(TAP_DRIVER)
LOG_COMPILER = $(IN_SCRATCH)

# For a C test's CPPFLAGS and LDADD.
TEST_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/tests/lib
TAP_LIBS = tests/lib/libtap.la
# Makes a library in check_LTLIBRARIES a shared object, .libs/NAME.so, to preload or dlopen.
# With --disable-shared Libtool can make none, so a test that uses one needs `shared`.
TEST_MODULE_FLAGS = -module -avoid-version -rpath /nowhere

check_LTLIBRARIES += tests/lib/libtap.la
tests_lib_libtap_la_SOURCES = tests/lib/tap.c tests/lib/tap.h

# Built without CFLAGS: it is preloaded into launchers too, which must not get a sanitizer.
check_SCRIPTS += tests/lib/yield.so tests/lib/facts.sh
CLEANFILES += tests/lib/yield.so
tests/lib/yield.so: tests/lib/yield.c
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(AM_CFLAGS) -O2 -fPIC -shared -o $@ \
	    $(srcdir)/tests/lib/yield.c $(LIBS)

TESTS += tests/lib/checks.sh
EXTRA_DIST += tests/README.md tests/lib/tap.sh tests/lib/launch.sh tests/lib/examples.sh \
	tests/lib/in-scratch.sh tests/lib/yield.c tests/lib/checks.sh

.PHONY: everything check-unit

# Builds all that can be built, and runs nothing.
everything: all
	@$(MAKE) $(AM_MAKEFLAGS) $(check_LTLIBRARIES) $(check_PROGRAMS) $(check_SCRIPTS) \
	    $(EXTRA_PROGRAMS)

check-unit:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(filter tests/unit/%,$(TESTS))' \
	    check_PROGRAMS='$(filter tests/unit/%,$(check_PROGRAMS))' check_LTLIBRARIES=

# What failed tests have kept.
clean-local:
	-chmod -R u+rwx tests/scratch 2>/dev/null
	rm -rf tests/scratch
