# The back end for ADIOS2.
if HAVE_PRELOAD
libiotimes_preload_hdf5_la_SOURCES += \
	src/preload/adios2/call.h src/preload/adios2/engines.c src/preload/adios2/engines.h \
	src/preload/adios2/files.c src/preload/adios2/library.c src/preload/adios2/library.h \
	src/preload/adios2/steps.c src/preload/adios2/table.h src/preload/adios2/transfers.c \
	src/preload/adios2/wrappers.c src/preload/bind/guard.c src/preload/bind/guard.h
# Exceptions pass through its frames.
libiotimes_preload_hdf5_la_CFLAGS += -fasynchronous-unwind-tables
endif
