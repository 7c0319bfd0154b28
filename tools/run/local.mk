# The iotimes command itself. Like `iotimes info`, it holds the sources of the core that it needs: so
# it works with the tracer compiled out, and Libtool puts no script in its place in a build tree.
bin_PROGRAMS += tools/iotimes
tools_iotimes_CPPFLAGS = $(AM_CPPFLAGS) $(PARTS_CPPFLAGS)
# A compiler that is MPI's wrapper would make it load MPI.
tools_iotimes_LDFLAGS = -Wl,--as-needed
tools_iotimes_SOURCES = tools/main.c tools/parts.c tools/parts.h \
	tools/run/environment.c tools/run/environment.h tools/run/launch.c tools/run/launch.h \
	tools/run/options.c tools/run/options.h tools/run/program.c tools/run/program.h \
	src/preload/handover.c src/preload/handover.h src/preload/search.c src/preload/search.h \
	$(tool_core_sources) src/core/proc.c src/node/launch.c
PARTS_CPPFLAGS = -DIOT_PKGDATADIR='"$(pkgdatadir)"' -DIOT_PKGLIBDIR='"$(pkglibdir)"' \
	-DIOT_PKGLIBEXECDIR='"$(pkglibexecdir)"' -DIOT_PYTHONDIR='"$(pythondir)"' \
	-DIOT_PYTHONDIR_IN_PREFIX='"$(patsubst $(prefix)/%,%,$(pythondir))"'

# It follows a new prefix.
$(filter %-parts.$(OBJEXT),$(tools_iotimes_OBJECTS)): Makefile
