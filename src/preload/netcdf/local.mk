# The back end for netCDF and PnetCDF.
if HAVE_PRELOAD
libiotimes_preload_hdf5_la_SOURCES += src/preload/first_file.h src/preload/hdf5_signals.h \
	src/preload/netcdf/call.c src/preload/netcdf/call.h src/preload/netcdf/files.c \
	src/preload/netcdf/library.c src/preload/netcdf/library.h src/preload/netcdf/requests.c \
	src/preload/netcdf/selections.c src/preload/netcdf/selections.h \
	src/preload/netcdf/settling.c src/preload/netcdf/table.h src/preload/netcdf/transfers.c \
	src/preload/netcdf/variables.c src/preload/netcdf/variables.h src/preload/netcdf/wrappers.c
endif
