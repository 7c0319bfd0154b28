# What the iotimes command reads runs with: a shell script, an awk program and a page, joined from parts.
awk_sources = \
    tools/awk/main.awk tools/awk/lib/errors.awk tools/awk/lib/families.awk \
    tools/awk/lib/filters.awk tools/awk/lib/items.awk tools/awk/lib/numbers.awk \
    tools/awk/lib/options.awk tools/awk/lib/secrets.awk tools/awk/lib/text.awk \
    tools/awk/lib/words.awk \
    tools/awk/read/calls.awk tools/awk/read/csv.awk tools/awk/read/flaws.awk \
    tools/awk/read/folds.awk \
    tools/awk/read/inputs.awk tools/awk/read/intervals.awk tools/awk/read/lines.awk \
    tools/awk/read/names.awk tools/awk/read/phases.awk tools/awk/read/places.awk \
    tools/awk/read/reader.awk \
    tools/awk/read/records.awk tools/awk/read/regions.awk tools/awk/read/run.awk \
    tools/awk/read/sessions.awk tools/awk/read/sizes.awk tools/awk/read/source.awk \
    tools/awk/read/stamps.awk \
    tools/awk/model/apis.awk tools/awk/model/cells.awk tools/awk/model/clock.awk \
    tools/awk/model/dumps.awk tools/awk/model/files.awk tools/awk/model/folding.awk \
    tools/awk/model/iterations.awk \
    tools/awk/model/job.awk tools/awk/model/lineup.awk tools/awk/model/model.awk \
    tools/awk/model/pairing.awk tools/awk/model/parts.awk \
    tools/awk/model/rounds.awk tools/awk/model/rows.awk tools/awk/model/spans.awk \
    tools/awk/model/streams.awk tools/awk/model/summary.awk tools/awk/model/tallies.awk \
    tools/awk/model/waits.awk \
    tools/awk/rules/compression.awk tools/awk/rules/diverged.awk \
    tools/awk/rules/empty-slices.awk tools/awk/rules/extra-io.awk \
    tools/awk/rules/failed.awk tools/awk/rules/file-system.awk \
    tools/awk/rules/findings.awk tools/awk/rules/frequent-open.awk \
    tools/awk/rules/frequent-sync.awk tools/awk/rules/imbalance.awk \
    tools/awk/rules/incomplete.awk tools/awk/rules/late-rank.awk \
    tools/awk/rules/logs.awk tools/awk/rules/metadata-bound.awk \
    tools/awk/rules/not-collective.awk tools/awk/rules/one-writer.awk \
    tools/awk/rules/prepare-bound.awk tools/awk/rules/repeated-read.awk \
    tools/awk/rules/rules.awk tools/awk/rules/slow-iteration.awk \
    tools/awk/rules/small-reads.awk tools/awk/rules/small-writes.awk \
    tools/awk/rules/taking-turns.awk tools/awk/rules/unseen.awk \
    tools/awk/views/checks.awk tools/awk/views/chrome.awk tools/awk/views/diff.awk \
    tools/awk/views/diff-streams.awk \
    tools/awk/views/export.awk tools/awk/views/file-tables.awk tools/awk/views/headline.awk \
    tools/awk/views/measures.awk tools/awk/views/output-tables.awk \
    tools/awk/views/page-job.awk tools/awk/views/page-status.awk \
    tools/awk/views/report.awk tools/awk/views/sequences.awk tools/awk/views/states.awk \
    tools/awk/views/status.awk \
    tools/awk/views/table.awk tools/awk/views/terminal.awk tools/awk/views/timeline.awk \
    tools/awk/views/timer-tables.awk
timeline_scripts = \
    tools/timeline/words.js tools/timeline/dom.js tools/timeline/data.js tools/timeline/lanes.js \
    tools/timeline/scale.js tools/timeline/canvas.js tools/timeline/view.js tools/timeline/paint.js \
    tools/timeline/draw.js tools/timeline/details.js tools/timeline/leads.js tools/timeline/rates.js \
    tools/timeline/job.js tools/timeline/tables.js tools/timeline/keys.js tools/timeline/pointer.js \
    tools/timeline/page.js
timeline_sources = tools/timeline/page.html tools/timeline/style.css $(timeline_scripts)

dist_man_MANS += docs/iotimes.1
pkgdata_DATA += tools/iotimes.sh tools/iotimes.awk tools/iotimes.help tools/timeline.html
EXTRA_DIST += tools/iotimes.in tools/help.txt $(awk_sources) $(timeline_sources)
CLEANFILES += tools/iotimes.sh tools/iotimes.awk tools/iotimes.help tools/timeline.html

tools/iotimes.sh: tools/iotimes.in Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && \
	sed 's|[@]PACKAGE_VERSION@|$(PACKAGE_VERSION)|' $(srcdir)/tools/iotimes.in >$@.new && mv -f $@.new $@

tools/iotimes.awk: $(awk_sources) Makefile
	$(AM_V_GEN)$(MKDIR_P) tools && { \
	    echo '# iotimes $(PACKAGE_VERSION) (BSD-3-Clause), joined from the files in tools/awk.'; \
	    for part in $(awk_sources); do echo && cat $(srcdir)/$$part || exit; done; \
	} >$@.new && mv -f $@.new $@

tools/timeline.html: $(timeline_sources)
	$(AM_V_GEN)$(MKDIR_P) tools && (cd $(srcdir) && \
	    sed '/^[@]STYLE@$$/,$$d' tools/timeline/page.html && cat tools/timeline/style.css && \
	    sed -e '1,/^[@]STYLE@$$/d' -e '/^[@]SCRIPT@$$/,$$d' tools/timeline/page.html && \
	    cat $(timeline_scripts) && sed '1,/^[@]SCRIPT@$$/d' tools/timeline/page.html \
	) >$@.new && mv -f $@.new $@

# The command finds its data in one folder, also in a build tree that is apart from the sources.
tools/iotimes.help: tools/help.txt
	$(AM_V_GEN)$(MKDIR_P) tools && cat $(srcdir)/tools/help.txt >$@
