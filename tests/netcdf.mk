# netCDF and PnetCDF under `iotimes run`. The tests compile their programs against $IOT_NETCDF.
NETCDF_TESTS = tests/netcdf/serial.sh tests/netcdf/records.sh tests/netcdf/languages.sh \
    tests/netcdf/history.sh tests/netcdf/pnetcdf.sh tests/netcdf/absent.sh
TESTS += $(NETCDF_TESTS)
EXTRA_DIST += $(NETCDF_TESTS) tests/netcdf/lib.sh tests/netcdf/timer.awk tests/netcdf/program.h \
    tests/netcdf/serial.c tests/netcdf/records.c tests/netcdf/history.c \
    tests/netcdf/pnetcdf.c tests/netcdf/absent.c tests/netcdf/classic.f90 tests/netcdf/export.py
netcdf_headers = -isystem $$($(PKG_CONFIG) --variable=libdir netcdf-mpi)/netcdf/mpi/include
tests/netcdf/%.tidy: TIDY_FLAGS += $(netcdf_headers)
tests/bench/work/%.tidy: TIDY_FLAGS += $(netcdf_headers)
