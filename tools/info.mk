# iotimes info. It holds the table of settings itself, so that it works with the tracer compiled out
# too, and never starts a run.
pkglibexec_PROGRAMS = tools/info
tools_info_CPPFLAGS = $(AM_CPPFLAGS)
tool_core_sources = src/core/heap.c src/core/parse.c src/core/settings.c src/core/signals.c \
	src/core/spell.c src/core/text.c src/core/warn.c
tools_info_SOURCES = tools/info.c $(tool_core_sources)
if ENABLED
tools_info_SOURCES += src/core/clock.c src/core/deadline.c src/core/mode.c
endif

# What adds up node files for the report. It too works with the tracer compiled out.
pkglibexec_PROGRAMS += tools/nodes
tools_nodes_CPPFLAGS = $(AM_CPPFLAGS)
tools_nodes_LDFLAGS = -Wl,--as-needed
tools_nodes_SOURCES = tools/nodes.c $(tool_core_sources) \
	src/core/dumps.c src/core/kinds.c src/core/meeting.c src/core/name.c src/core/proc.c src/core/sort.c \
	src/core/spans.c src/trace/numbers.c \
	src/summary/folding.c src/summary/job.c src/summary/lineup.c src/summary/pairing.c \
	src/summary/streams.c \
	src/summary/summary.c src/summary/summary_csv.c src/summary/tally.c src/summary/tally_text.c \
	src/node/listing.c src/core/mount.c src/core/pattern.c src/node/node_file.c
