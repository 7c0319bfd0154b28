# The one Makefile. It sets what all parts share; each part adds its targets in a fragment.
ACLOCAL_AMFLAGS = -I m4

# A target with flags of its own starts them with these.
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_builddir)/include -I$(top_srcdir)/include -I$(top_srcdir)/src
AM_CFLAGS = $(C11_CFLAGS) $(ERRNO_CFLAGS) $(JUMP_CFLAGS) -pthread -fvisibility=hidden \
	$(FOLDER_FLAGS) $(WARN_CFLAGS)
AM_CXXFLAGS = -pthread $(WARN_CFLAGS)
# For installed libraries: current:revision:age, as the Libtool manual defines them.
LIBRARY_VERSION = -version-info 1:0:0

# Each source is compiled once, as position-independent code, and the static libraries take the same
# objects. So they can also be linked into a shared one, such as a Python module.
if SHARED
AM_LIBTOOLFLAGS = $(if $(filter %.lo,$@),--tag=disable-static)
endif

lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
check_SCRIPTS =
pkgdata_DATA =
dist_pkgdata_DATA =
dist_doc_DATA =
man_MANS =
dist_man_MANS =
noinst_HEADERS =
include_HEADERS = include/iotimes.h include/iotimes_inline.h include/iotimes_off.h include/iotimes.hpp
nodist_include_HEADERS = include/iotimes_config.h
BUILT_SOURCES = config.h include/iotimes_config.h
TESTS =
BENCHMARKS =
EXTRA_DIST = .clang-format .clang-tidy tools/quickstart tools/run-tests tools/set-up.sh
CLEANFILES = $(EXTRA_PROGRAMS)

if HAVE_MPI
include_HEADERS += include/iotimes_mpi.h include/iotimes_mpi_stats.h
endif

# Libraries are installed in this order, so each comes after those that it links.
include src/local.mk
include src/gpu/local.mk
include src/openpmd/local.mk
include src/preload/local.mk
include src/preload/adios2/local.mk
include src/preload/netcdf/local.mk
include src/fortran/local.mk
include src/python/local.mk
include tools/local.mk
include tools/dump/local.mk
include tools/info.mk
include tools/run/local.mk
include docs/local.mk
include packaging/local.mk

include tests/lib/local.mk
include tests/bench/local.mk
include tests/tidy.mk

# Tests start in this order, so that no long one is left to run alone at the end.
include tests/build.mk
include tests/files.mk
include tests/report.mk
include tests/python.mk
include tests/core.mk
include tests/faults.mk
include tests/openpmd.mk
include tests/preload.mk
include tests/adios2.mk
include tests/netcdf.mk
include tests/gpu.mk
