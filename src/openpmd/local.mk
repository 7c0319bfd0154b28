# libiotimes-openpmd, the output plugin. It is built with and without the tracer.
OPENPMD_CPPFLAGS = $(AM_CPPFLAGS) $(HDF5_CFLAGS) $(MPI_CFLAGS)
OPENPMD_LIBS = libiotimes-openpmd.la libiotimes-mpi.la libiotimes.la $(HDF5_LIBS) $(MPI_LIBS)

if HAVE_HDF5
include_HEADERS += include/iotimes_openpmd.h
lib_LTLIBRARIES += libiotimes-openpmd.la
libiotimes_openpmd_la_SOURCES = \
    src/openpmd/disk.c src/openpmd/disk.h \
    src/openpmd/field.c \
    src/openpmd/gather.c src/openpmd/gather.h \
    src/openpmd/grid.c src/openpmd/grid.h \
    src/openpmd/h5.c src/openpmd/h5.h \
    src/openpmd/iteration.c src/openpmd/iteration.h \
    src/openpmd/pack.c src/openpmd/pack.h \
    src/openpmd/partial.c src/openpmd/partial.h \
    src/openpmd/patches.c \
    src/openpmd/record.c src/openpmd/record.h \
    src/openpmd/recovery.c src/openpmd/recovery.h \
    src/openpmd/replace.c src/openpmd/replace.h \
    src/openpmd/roll.c src/openpmd/roll.h \
    src/openpmd/series.c src/openpmd/series.h src/openpmd/state.h \
    src/openpmd/species.c src/openpmd/species.h src/openpmd/species_check.c \
    src/openpmd/team.c src/openpmd/team.h \
    src/openpmd/watchdog.c src/openpmd/watchdog.h
libiotimes_openpmd_la_CPPFLAGS = $(OPENPMD_CPPFLAGS)
libiotimes_openpmd_la_LDFLAGS = $(LIBRARY_VERSION)
libiotimes_openpmd_la_LIBADD = libiot-staging.la libiotimes.la $(HDF5_LIBS) $(MPI_LIBS)
endif
