# The Python module. python/ in the build folder has a copy that uses the libraries there.
python_sources = \
	src/python/iotimes/__init__.py src/python/iotimes/_arguments.py src/python/iotimes/_calls.py \
	src/python/iotimes/_library.py src/python/iotimes/_mpi.py src/python/iotimes/_report.py \
	src/python/iotimes/_scopes.py src/python/iotimes/_totals.py
python_types = src/python/iotimes/py.typed src/python/iotimes/_build.pyi
EXTRA_DIST += $(python_sources) $(python_types) src/python/iotimes/_build.py.in src/python/ruff.toml

if HAVE_PYTHON
nodist_pkgpython_PYTHON = $(python_sources) src/python/installed/_build.py
pkgpythontypesdir = $(pkgpythondir)
pkgpythontypes_DATA = $(python_types)
python_folders = "$(DESTDIR)$(pkgpythondir)/__pycache__" "$(DESTDIR)$(pkgpythondir)"
noinst_DATA = $(python_sources:src/%=%) python/iotimes/_build.py
CLEANFILES += $(noinst_DATA) src/python/installed/_build.py python/iotimes/__pycache__/*.pyc
endif

python/iotimes/%.py: src/python/iotimes/%.py
	$(AM_V_GEN)$(MKDIR_P) python/iotimes && cat $< >$@

# python_facts PACKAGE,LIBRARIES,PROGRAMS
python_facts = $(MKDIR_P) $(@D) && $(SED) \
	-e 's|@package[@]|$1|' -e 's|@libraries[@]|$2|' -e 's|@programs[@]|$3|' \
	-e 's|@version[@]|$(VERSION)|' -e 's|@IOTIMES_N[@]|$(IOTIMES_N)|' \
	-e 's|@mpi_sonames[@]|$(MPI_SONAMES)|' \
	-e "s|@suffix[@]|$$($(SED) -n "s/^dlname='libiotimes\(.*\)'/\1/p" libiotimes.la)|" \
	$(srcdir)/src/python/iotimes/_build.py.in >$@.new && mv -f $@.new $@

python/iotimes/_build.py: src/python/iotimes/_build.py.in libiotimes.la Makefile
	$(AM_V_GEN)$(call python_facts,$(abs_builddir)/python/iotimes,$(abs_builddir)/.libs,$(abs_builddir)/tools)

# It is made every time, because `make install prefix=...` changes it.
src/python/installed/_build.py: src/python/iotimes/_build.py.in libiotimes.la always
	@$(call python_facts,$(pkgpythondir),$(libdir),$(bindir))
