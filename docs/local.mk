# The manual and its examples. They are installed, and `make check` builds the examples.
dist_doc_DATA += COPYING NEWS docs/timeline.png
pages = $(wildcard $(srcdir)/docs/*.md)
doc_DATA = $(pages) docs/installed/README.md
EXTRA_DIST += README.md $(pages:$(srcdir)/%=%)

# Installed, the README lies beside the pages that it links.
CLEANFILES += docs/installed/README.md
docs/installed/README.md: $(srcdir)/README.md
	$(AM_V_GEN)$(MKDIR_P) docs/installed && sed 's|](docs/|](|g' $(srcdir)/README.md >$@

exampledir = $(docdir)/examples
dist_example_DATA = docs/examples/CMakeLists.txt docs/examples/fields.c \
	docs/examples/particles.cpp docs/examples/heat.f90 docs/examples/openpmd.c docs/examples/waves.py

if HAVE_MPI
check_PROGRAMS += docs/examples/fields
docs_examples_fields_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
docs_examples_fields_LDADD = libiotimes-mpi.la libiotimes.la $(MPI_LIBS)
endif

if HAVE_CXX
check_PROGRAMS += docs/examples/particles
docs_examples_particles_SOURCES = docs/examples/particles.cpp
docs_examples_particles_CXXFLAGS = $(AM_CXXFLAGS) $(OPENMP_CXXFLAGS)
docs_examples_particles_LDADD = libiotimes.la
endif

if HAVE_MPI_FORTRAN
check_PROGRAMS += docs/examples/heat
docs_examples_heat_SOURCES = docs/examples/heat.f90
docs_examples_heat_FCFLAGS = $(AM_FCFLAGS) $(MPI_FCFLAGS)
docs_examples_heat_LDADD = libiotimes-fortran.la $(MPI_FCLIBS)
$(docs_examples_heat_OBJECTS): src/fortran/iotimes.mod
endif
