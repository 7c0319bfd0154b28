# `make -j tidy` runs clang-tidy on every C and C++ file that this configuration can compile, and
# `make src/core/text.c.tidy` on one. Nothing has to be built first.
tidy_sources = $(sort $(filter %.c %.cpp,$(SOURCES) $(EXTRA_DIST)) \
	$(filter %_absent.c,$(DIST_SOURCES)) \
	$(patsubst %,tests/bench/work/%.c,main plain mpi hdf5 netcdf))

# One set of flags serves all targets, but for the macros that change what a header declares.
TIDY_FLAGS = $(DEFS) -I. $(TEST_CPPFLAGS) $(HDF5_CFLAGS) $(MPI_CFLAGS) $(CUDA_CFLAGS) $(NVTX_CFLAGS) \
	-DIOT_CUDA_PREFIX='"$(CUDA_PREFIX)"' $(PARTS_CPPFLAGS) $(CPPFLAGS) -Wno-error
%.c.tidy: TIDY_LANGUAGE = $(AM_CFLAGS)
%.cpp.tidy: TIDY_LANGUAGE = $(AM_CXXFLAGS) $(OPENMP_CXXFLAGS)
src/preload/%.tidy: TIDY_FLAGS += -DIOT_PRELOADED
src/preload/mpi/linked.c.tidy: TIDY_FLAGS += -UIOT_PRELOADED
$(libiot_core_la_SOURCES:%=%.tidy): TIDY_FLAGS += -DIOTIMES_NO_INLINE

.PHONY: tidy
tidy: $(tidy_sources:%=%.tidy)

# Even with --quiet, it counts the warnings that it hides in system headers.
%.tidy: % $(BUILT_SOURCES)
	@found=$$(clang-tidy --quiet $< -- $(TIDY_LANGUAGE) $(TIDY_FLAGS) 2>&1) || \
	    { printf '%s\n' "$$found"; exit 1; }
