# Tracing unedited programs: the modules that `iotimes run` preloads, and libiotimes-pmpi.
binding_sources = \
	src/preload/bind/binding.c src/preload/bind/binding.h \
	src/preload/bind/objects.c src/preload/bind/objects.h
mpi_wrapper_sources = $(binding_sources) \
	src/preload/mpi/calls.h src/preload/mpi/host.h src/preload/mpi/interface.h \
	src/preload/mpi/wrappers.c

if HAVE_MPI
lib_LTLIBRARIES += libiotimes-pmpi.la
libiotimes_pmpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
libiotimes_pmpi_la_LDFLAGS = $(LIBRARY_VERSION)
libiotimes_pmpi_la_LIBADD = libiotimes-mpi.la libiotimes.la $(MPI_LIBS)
if HAVE_PRELOAD
libiotimes_pmpi_la_SOURCES = $(mpi_wrapper_sources) src/preload/mpi/linked.c
else
libiotimes_pmpi_la_SOURCES = src/mpi/empty.c
endif
endif

if HAVE_PRELOAD
# The code takes a file whose name starts with "libiotimes" for one of its own.
pkglib_LTLIBRARIES += libiotimes-preload-hdf5.la
# A module that cannot find the core would stop the program, as in an installation that was moved.
preload_ldflags = -module -avoid-version -shared -Wl,-rpath,'$$ORIGIN/..'
preload_cppflags = $(AM_CPPFLAGS) -DIOT_PRELOADED
preload_sources = src/preload/bind/core.c src/preload/bind/core.h \
	src/preload/handover.c src/preload/handover.h

libiotimes_preload_hdf5_la_CPPFLAGS = $(preload_cppflags)
libiotimes_preload_hdf5_la_CFLAGS = $(AM_CFLAGS) -fno-plt
libiotimes_preload_hdf5_la_LDFLAGS = $(preload_ldflags)
libiotimes_preload_hdf5_la_LIBADD = libiotimes.la
libiotimes_preload_hdf5_la_SOURCES = $(binding_sources) $(preload_sources) \
	src/preload/hdf5/attributes.c src/preload/hdf5/call.h src/preload/hdf5/events.c \
	src/preload/hdf5/exit.c src/preload/hdf5/files.c \
	src/preload/hdf5/items.c src/preload/hdf5/items.h \
	src/preload/hdf5/library.c src/preload/hdf5/library.h src/preload/hdf5/links.c \
	src/preload/hdf5/objects.c src/preload/hdf5/sizes.c src/preload/hdf5/sizes.h \
	src/preload/hdf5/open_files.c src/preload/hdf5/spaces.c src/preload/hdf5/spaces.h \
	src/preload/hdf5/table.h src/preload/hdf5/transfers.c \
	src/preload/hdf5/variable.c src/preload/hdf5/variable.h src/preload/hdf5/wrappers.c \
	src/preload/mpirun.c src/preload/openpmd_path.c src/preload/openpmd_path.h \
	src/preload/process/ends.c src/preload/process/next.h src/preload/process/starts.c \
	src/preload/unseen.c

pkglib_LTLIBRARIES += libiotimes-preload-libc.la
libiotimes_preload_libc_la_CPPFLAGS = $(preload_cppflags)
libiotimes_preload_libc_la_CFLAGS = $(AM_CFLAGS) -fno-plt
libiotimes_preload_libc_la_LDFLAGS = $(preload_ldflags) -Wl,-Bsymbolic-functions \
	-Wl,--version-script=$(srcdir)/src/preload/posix/versions.map
libiotimes_preload_libc_la_LIBADD = libiotimes.la
libiotimes_preload_libc_la_SOURCES = src/preload/bind/core.c src/preload/bind/objects.c \
	src/preload/libc/descriptors.c src/preload/libc/descriptors.h \
	src/preload/libc/pins.c src/preload/libc/pins.h \
	src/preload/libc/lustre.c src/preload/libc/lustre.h \
	src/preload/libc/paths.c src/preload/libc/paths.h \
	src/preload/libc/wrap.c src/preload/libc/wrap.h \
	src/preload/posix/aio.c src/preload/posix/calls.c src/preload/posix/names.c \
	src/preload/posix/opens.c src/preload/posix/versions.map \
	src/preload/stdio/reads.c src/preload/stdio/stream.c src/preload/stdio/stream.h \
	src/preload/stdio/streams.c src/preload/stdio/wide.c src/preload/stdio/writes.c

# `iotimes run` looks for this beside the modules, in a build folder too.
suppressionsdir = $(pkglibdir)
dist_suppressions_DATA = src/preload/races.supp
EXTRA_libiotimes_preload_hdf5_la_DEPENDENCIES = .libs/races.supp
.libs/races.supp: src/preload/races.supp
	$(AM_V_GEN)$(MKDIR_P) .libs && cat $(srcdir)/src/preload/races.supp >$@

# Automake does not order these, and Libtool links a module again when it installs it.
modules_installed = install-pkglibLTLIBRARIES
$(modules_installed): install-libLTLIBRARIES

if HAVE_MPI
pkglib_LTLIBRARIES += libiotimes-preload-mpi.la
libiotimes_preload_mpi_la_CPPFLAGS = $(preload_cppflags)
libiotimes_preload_mpi_la_CFLAGS = $(AM_CFLAGS) -fno-plt
libiotimes_preload_mpi_la_LDFLAGS = $(preload_ldflags)
libiotimes_preload_mpi_la_LIBADD = libiotimes.la
libiotimes_preload_mpi_la_SOURCES = $(mpi_wrapper_sources) $(preload_sources) \
	src/preload/mpi/handles.h src/preload/mpi/preloaded.c src/preload/mpi/spawn.c \
	src/preload/mpiio/abi.c src/preload/mpiio/abi.h src/preload/mpiio/call.h \
	src/preload/mpiio/files.c src/preload/mpiio/hints.c src/preload/mpiio/requests.c \
	src/preload/mpiio/transfers.c src/preload/mpiio/wrappers.c \
	src/preload/search.c src/preload/search.h
endif
endif
