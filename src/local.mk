# libiotimes and libiotimes-mpi. Compiled out, they hold only the version, so that the same link
# line works with either build.
lib_LTLIBRARIES += libiotimes.la
libiotimes_la_SOURCES = src/core/version.c
# Threads' exit handlers and the background thread outlive a dlclose.
libiotimes_la_LDFLAGS = $(LIBRARY_VERSION) -Wl,-z,nodelete
libiotimes_la_LIBADD =
noinst_HEADERS += src/trace/module.h src/hdf5/cause.h src/summary/peers.h

if ENABLED
# Unit tests link this to reach what the library hides.
noinst_LTLIBRARIES += libiot-core.la
libiotimes_la_LIBADD += libiot-core.la
libiot_core_la_CPPFLAGS = $(AM_CPPFLAGS) -DIOTIMES_NO_INLINE $(NVTX_CFLAGS)
libiot_core_la_CFLAGS = $(AM_CFLAGS) -fno-plt
libiot_core_la_SOURCES = \
	src/core/base.h src/core/cell.h src/core/counter.h src/core/nvtx.h \
	src/core/activity.c src/core/activity.h \
	src/core/arena.c src/core/arena.h \
	src/core/clock.c src/core/clock.h \
	src/core/dumps.c src/core/dumps.h src/core/meeting.c src/core/meeting.h \
	src/core/facts.c src/core/facts.h \
	src/core/deadline.c src/core/deadline.h \
	src/core/gate.c src/core/gate.h \
	src/core/heap.c src/core/heap.h \
	src/core/kinds.c src/core/kinds.h \
	src/core/latch.c src/core/latch.h src/core/life.c \
	src/core/mode.c src/core/mode.h \
	src/core/mount.c src/core/mount.h \
	src/core/name.c src/core/names.c src/core/names.h \
	src/core/parse.c src/core/parse.h \
	src/core/pattern.c src/core/pattern.h \
	src/core/proc.c src/core/proc.h \
	src/core/queue.c src/core/queue.h \
	src/core/ranges.c src/core/ranges.h \
	src/core/settings.c src/core/settings.h \
	src/core/signals.c src/core/signals.h src/core/spawn.c src/core/spawn.h \
	src/core/sort.c src/core/sort.h \
	src/core/spans.c src/core/spans.h \
	src/core/spell.c src/core/text.c src/core/text.h \
	src/core/thread.c src/core/thread.h \
	src/core/usage.c src/core/usage.h \
	src/core/warn.c src/core/warn.h \
	src/core/worker.c src/core/worker.h \
	src/trace/lines.h src/trace/module.c src/trace/handles.c \
	src/trace/calls.c src/trace/calls.h src/trace/claims.c src/trace/claims.h \
	src/trace/dump_files.c src/trace/dump_files.h src/trace/reads.c src/trace/reads.h \
	src/trace/filesets.c src/trace/filesets.h \
	src/trace/plain.c src/trace/repeat.c src/trace/repeat.h \
	src/trace/deeds.c src/trace/series.h src/trace/waking.c src/trace/waking.h \
	src/trace/fold.c src/trace/fold.h \
	src/trace/runs.c src/trace/runs.h \
	src/trace/inside.c src/trace/inside.h \
	src/trace/enter.c src/trace/io.h \
	src/trace/item.h src/trace/items.c src/trace/items.h \
	src/trace/naming.c src/trace/naming.h src/trace/numbers.c \
	src/trace/rhythm.c src/trace/rhythm.h \
	src/trace/rounds.c src/trace/rounds.h \
	src/trace/telling.c src/trace/telling.h \
	src/trace/format.c src/trace/format.h \
	src/trace/phase.c src/trace/phase.h src/trace/phase_calls.c \
	src/trace/record.c src/trace/record.h \
	src/profile/loops.c src/profile/mpi_stats.c src/profile/regions.c src/profile/read.c \
	src/profile/own_ranges.c src/profile/steps.c src/profile/steps.h \
	src/profile/snapshot.c src/profile/totals.c src/profile/totals.h \
	src/profile/print.c src/profile/region_table.c src/profile/table.c src/profile/table.h \
	src/summary/folding.c src/summary/folding.h \
	src/summary/job.c src/summary/job.h \
	src/summary/job_of_rank.c \
	src/summary/job_reduce.c \
	src/summary/lineup.c src/summary/lineup.h \
	src/summary/pairing.c src/summary/pairing.h \
	src/summary/position.c src/summary/position.h \
	src/summary/streams.c src/summary/streams.h \
	src/summary/summary.c src/summary/summary.h \
	src/summary/summary_csv.c src/summary/summary_csv.h \
	src/summary/tally.c src/summary/tally.h \
	src/summary/tally_of_process.c \
	src/summary/tally_text.c src/summary/tally_text.h \
	src/summary/tree.c src/summary/tree.h \
	src/node/adding.c src/node/adding.h \
	src/node/alignment.c src/node/alignment.h \
	src/node/board.c src/node/board.h \
	src/node/choice.c src/node/choice.h \
	src/node/file.c src/node/file.h \
	src/node/folder.c src/node/folder.h \
	src/node/handing.c src/node/handing.h \
	src/node/identity.c src/node/identity.h \
	src/node/keeper.c src/node/keeper.h \
	src/node/launch.c src/node/launch.h \
	src/node/listing.c src/node/listing.h \
	src/node/member.c src/node/member.h \
	src/node/node_file.c src/node/node_file.h \
	src/node/notice.c src/node/notice.h \
	src/node/pace.h \
	src/node/seats.c \
	src/run/allowance.c src/run/allowance.h \
	src/run/announce.c \
	src/run/closing.c src/run/closing.h \
	src/run/entry.c src/run/exit.c src/run/fork.c \
	src/run/manifest.c src/run/manifest.h \
	src/run/outcome.c src/run/outcome.h \
	src/run/process.c \
	src/run/ranks.c src/run/ranks.h \
	src/run/run.c src/run/run.h \
	src/run/secrets.c src/run/secrets.h \
	src/run/steps_file.c src/run/steps_file.h \
	src/run/watchdog.c src/run/watchdog.h \
	src/run/writer.c src/run/writer.h
if HAVE_NVTX
libiot_core_la_SOURCES += src/core/nvtx.c
else
libiot_core_la_SOURCES += src/core/nvtx_absent.c
endif
endif

if HAVE_MPI
lib_LTLIBRARIES += libiotimes-mpi.la
libiotimes_mpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
# So does the callback that MPI_Finalize makes.
libiotimes_mpi_la_LDFLAGS = $(LIBRARY_VERSION) -Wl,-z,nodelete
libiotimes_mpi_la_LIBADD = libiotimes.la $(MPI_LIBS)
if ENABLED
libiotimes_mpi_la_SOURCES = src/mpi/mpi.c src/mpi/adopt.h
else
libiotimes_mpi_la_SOURCES = src/mpi/empty.c
endif
endif
