# iotimes info. It holds the table of settings itself, so that it works with the tracer compiled out
# too, and never starts a run.
pkglibexec_PROGRAMS = tools/info
tools_info_CPPFLAGS = $(AM_CPPFLAGS)
tools_info_SOURCES = tools/info.c \
	src/core/parse.c src/core/settings.c src/core/signals.c src/core/spell.c src/core/text.c \
	src/core/heap.c src/core/warn.c
if ENABLED
tools_info_SOURCES += src/core/clock.c src/core/mode.c
endif
