// The tables of the whole job: its dumps by stream, and where the time went.

/**
 * A row has a name, with a bar for its `share` under it, and then its cells. One that is a function fills itself.
 * @typedef {{name: string, note?: string, colour?: string, share: number,
 *   cells: (string|((cell: Element) => void))[]}} TableRow
 */

/** @param {string} id @param {string} title @param {string} note @param {string[]} headings @param {TableRow[]} rows */
function addTable(id, title, note, headings, rows) {
  if (!rows.length) return;
  const panel = element(byId("tables"), "section", "", "panel");
  panel.id = id;
  element(element(panel, "h2", title), "small", note);
  const table = element(panel, "table"),
    head = element(element(table, "thead"), "tr"),
    body = element(table, "tbody");
  for (const heading of headings) element(head, "th", heading).setAttribute("scope", "col");
  fewOf(panel, rows, 5, (row) => {
    const line = element(body, "tr"),
      name = element(line, "th");
    name.setAttribute("scope", "row");
    longText(name, row.name, 44);
    if (row.note) element(name, "small", row.note);
    const bar = element(name, "div", "", "share");
    bar.style.width = percent(Math.min(row.share, 1), 1);
    bar.style.backgroundColor = `var(--${row.colour ?? "faint"})`;
    for (const cell of row.cells) {
      if (typeof cell === "string") element(line, "td", cell);
      else cell(element(line, "td"));
    }
  });
}

/** @template Row @param {Row[]} rows @param {(row: Row) => number} valueOf @returns {number} */
function sumOf(rows, valueOf) {
  return rows.reduce((sum, row) => sum + valueOf(row), 0);
}

/** @param {View} view */
function showStreams(view) {
  const { run } = view,
    all = sumOf(run.dumps, (dump) => dump.ms);
  /** @type {Dump[][]} */
  const members = run.job.streams.map(() => []);
  for (const dump of run.dumps) members[dump.stream].push(dump);
  const rows = members.map((dumps, k) => {
    const { pattern, longest } = run.job.streams[k],
      each = (/** @type {Dump} */ dump) => dump.ms / dump.count;
    const whole = dumps.filter((dump) => dump.state === "whole").sort((a, b) => each(a) - each(b));
    const count = sumOf(whole, (dump) => dump.count),
      bytes = sumOf(whole, (dump) => dump.bytes),
      ms = sumOf(whole, (dump) => dump.ms);
    const worst = whole[whole.length - 1],
      lost = (/** @type {string} */ state) => sumOf(dumps, (dump) => (dump.state === state ? dump.count : 0));
    const slowest = (/** @type {Element} */ cell) =>
      link(cell, duration(each(worst)), () => {
        goToDump(view, run.dumps.indexOf(worst));
        if (view.lanes.length) goToLanes();
      }).setAttribute("title", dumpTitle(run, worst));
    return {
      name: pattern ?? (members.length === 1 ? "all dumps" : `stream ${k + 1}`),
      note: [
        count && `${size(Math.round(bytes / count))} each`,
        !pattern && members.length > 1 && longest && `with ${longest}`,
        ...["unfinished", "failed"].map((state) => lost(state) && `${figure(lost(state))} ${state}`),
      ]
        .filter(Boolean)
        .join(", "),
      colour: count ? streamColour(k) : "other",
      share: sumOf(dumps, (dump) => dump.ms) / all,
      cells: count
        ? [figure(count), duration(each(whole[(whole.length - 1) >> 1])), slowest, ms ? figure(bytes / ms / 1000) : ""]
        : ["0", "", "", ""],
    };
  });
  addTable(
    "streams",
    `Dumps by stream${dumpsCoverText(run)}`,
    "",
    ["stream", "dumps", "median", "slowest", "MB/s"],
    rows,
  );
}

/**
 * A table of times, with their shares of its sum.
 * @param {string} id @param {string} title @param {string} note
 * @param {string[]} headings of the name, and of what follows the time
 * @param {{name: string, note?: string, colour?: string, ms: number, more: string[]}[]} rows
 */
function addTimes(id, title, note, [name, ...more], rows) {
  const all = sumOf(rows, (row) => row.ms);
  addTable(
    id,
    title,
    note,
    [name, "share", "time", ...more],
    rows
      .filter((row) => row.ms)
      .map((row) => ({ ...row, share: row.ms / all, cells: [percent(row.ms, all), duration(row.ms), ...row.more] })),
  );
}

/** @param {Run} run */
function showTimes({ report, job }) {
  /** @type {Record<string, any[]>} */
  const { apis, files, phases, names, mpi, regions, descriptions } = report;
  const mean = (/** @type {number} */ ranks) => (ranks > 1 ? `mean of ${counted(ranks, "rank")}` : "");
  const summary = mean(report.summary_ranks),
    main = report.source === "summary" ? summary : mean(report.traced_ranks);
  const flow = (/** @type {any} */ row) =>
    [row.bytes, ...(job.reads ? [row.read_bytes] : [])].map((bytes) => (bytes ? size(bytes) : ""));
  const flows = job.reads ? ["written", "read"] : ["written"];
  addTimes(
    "apis",
    "Time by API",
    `less the calls nested in each${summary && `; ${summary}`}`,
    ["call", "calls", "data"],
    apis.map((row) => ({
      name: layerTitle(`${row.api} ${row.op}`),
      ms: row.self_ms,
      more: [figure(row.calls), row.bytes ? size(row.bytes) : ""],
    })),
  );
  addTimes(
    "files",
    "Time by file",
    summary,
    ["pattern", ...flows],
    files
      .filter((row) => !row.apart)
      .map((row) => ({
        name: row.pattern,
        ms: row.ms + row.read_ms,
        more: flow(row),
        note: [row.files > 1 && counted(row.files, "file"), row.file_system && `on ${row.file_system}`]
          .filter(Boolean)
          .join(" "),
      })),
  );
  addTimes(
    "phases",
    "Output time by phase",
    main,
    ["phase"],
    phases.map((row) => ({ name: row.phase, colour: row.phase, ms: row.ms, more: [] })),
  );
  if (!files.length || names.some((row) => row.kind !== "file" && (row.bytes || row.read_bytes)))
    addTimes(
      "names",
      "Time by name",
      main,
      ["name", ...flows],
      names.map((row) => ({ name: row.name, note: row.kind, ms: row.ms + row.read_ms, more: flow(row) })),
    );
  addTimers(
    "mpi",
    "MPI time",
    "category",
    mpi.filter((row) => row.category !== "total"),
  );
  addTimers("regions", "Regions", "name", regions);
  addTimers("descriptions", "Time by description", "description", descriptions);
}

/**
 * Timers may nest, so they have no shares.
 * @param {string} id @param {string} title @param {string} key @param {any[]} rows
 */
function addTimers(id, title, key, rows) {
  const most = rows.reduce((top, row) => Math.max(top, row.mean_ms), 0);
  addTable(
    id,
    title,
    "",
    [key, "calls", "mean", "most", "on rank"],
    rows
      .filter((row) => row.mean_ms)
      .map((row) => ({
        name: row[key],
        share: row.mean_ms / most,
        cells: [
          figure(row.calls),
          duration(row.mean_ms),
          row.max_ms === null ? "" : duration(row.max_ms),
          String(row.max_rank ?? ""),
        ],
      })),
  );
}
