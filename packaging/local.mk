# What lets other projects find the installed libraries, and the finish of the static ones.
LIBRARY_NAMES = $(patsubst lib%.la,%,$(lib_LTLIBRARIES))

pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/iotimes
pkgconfig_DATA = $(LIBRARY_NAMES:%=packaging/%.pc)
cmake_DATA = packaging/iotimes-config.cmake packaging/iotimes-config-version.cmake
CLEANFILES += $(pkgconfig_DATA) $(cmake_DATA)
EXTRA_DIST += packaging/library.pc.in packaging/seal-archive.sh \
	packaging/iotimes-config.cmake.in packaging/iotimes-config-version.cmake.in

# The fields of each library's pkg-config file, by the last part of its name.
part = $(patsubst iotimes-%,%,$*)
description_iotimes = Timers and traces for a simulation and its output
description_mpi = iotimes across MPI ranks
requires_mpi = iotimes
cflags_mpi = $(subst -isystem ,-I,$(MPI_CFLAGS))
libs_mpi = $(MPI_LIBS)
description_openpmd = Traced openPMD output through parallel HDF5
requires_openpmd = iotimes-mpi
cflags_openpmd = $(subst -isystem ,-I,$(HDF5_CFLAGS))
libs_openpmd = $(HDF5_LIBS)
description_pmpi = MPI time by category, for iotimes
requires_pmpi = iotimes-mpi
# A Fortran program names none of the C wrappers, so the linker would drop them.
library_pmpi = -Wl,-u,MPI_Init,--push-state,--no-as-needed,-liotimes-pmpi,--pop-state
description_fortran = The Fortran module of iotimes
requires_fortran = $(filter iotimes iotimes-mpi,$(LIBRARY_NAMES))
cflags_fortran = $(FC_MODINC)$(fmoddir)

# Programs start without LD_LIBRARY_PATH, whatever the prefix.
run_path = -Wl,-rpath,$${libdir}

# What the static libraries need. Without shared ones, every link is of those.
private_libs = -pthread -lm $(LIBS)
if !SHARED
libs_iotimes = $(private_libs)
endif

FILL_IN = $(MKDIR_P) packaging && $(SED) \
	-e 's|@prefix[@]|$(prefix)|' -e 's|@libdir[@]|$(libdir)|' -e 's|@cmakedir[@]|$(cmakedir)|' \
	-e 's|@includedir[@]|$(includedir)|' -e 's|@fmoddir[@]|$(fmoddir)|' \
	-e 's|@version[@]|$(VERSION)|' -e 's|@private[@]|$(private_libs)|'

# Both rules run every time, because `make install prefix=...` changes what they write.
.PHONY: always
packaging/%.pc: packaging/library.pc.in always
	@$(FILL_IN) -e 's|@name[@]|$*|' -e 's|@description[@]|$(description_$(part))|' \
	    -e 's|@requires[@]|$(requires_$(part))|' -e 's|@cflags[@]|$(cflags_$(part))|' \
	    -e 's|@rpath[@]|$(if $(filter /usr/lib% /lib%,$(libdir)),,$(run_path))|' \
	    -e 's|@library[@]|$(or $(library_$(part)),-l$*)|' -e 's|@libs[@]|$(libs_$(part))|' \
	    $< >$@.new && mv -f $@.new $@

packaging/%.cmake: packaging/%.cmake.in always
	@$(FILL_IN) -e 's|@libraries[@]|$(LIBRARY_NAMES)|' -e 's|@IOTIMES_N[@]|$(IOTIMES_N)|' \
	    -e 's|@mpi_cflags[@]|$(cflags_mpi)|' -e 's|@mpi_libs[@]|$(MPI_LIBS)|' \
	    -e 's|@MPICC[@]|$(MPICC)|' -e 's|@MPICXX[@]|$(MPICXX)|' -e 's|@MPIFC[@]|$(MPIFC)|' \
	    -e 's|@hdf5_cflags[@]|$(cflags_openpmd)|' -e 's|@hdf5_libs[@]|$(HDF5_LIBS)|' \
	    $< >$@.new && mv -f $@.new $@

# Libtool gives no run path to a folder that the loader searches, such as /usr/local/lib, and the
# loader finds new libraries there only through its cache.
install-exec-hook:
	@case "$(DESTDIR):$(libdir)" in :/usr/*) /sbin/ldconfig 2>/dev/null || : ;; esac
	@for name in $(LIBRARY_NAMES); do \
	    archive="$(DESTDIR)$(libdir)/lib$$name.a"; \
	    test ! -f "$$archive" || LD='$(LD)' OBJCOPY='$(OBJCOPY)' AR='$(AR)' \
	        $(SHELL) $(srcdir)/packaging/seal-archive.sh "$$archive" || exit 1; \
	done

# Only folders that are ours alone.
uninstall-hook:
	-@rmdir $(python_folders) "$(DESTDIR)$(cmakedir)" "$(DESTDIR)$(pkglibdir)" "$(DESTDIR)$(pkglibexecdir)" \
	    "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(exampledir)" "$(DESTDIR)$(docdir)" 2>/dev/null || :
