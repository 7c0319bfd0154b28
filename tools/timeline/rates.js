// The charts of write and read rates over the whole run, in true time.

const CHART_GUTTER = 52,
  STREAM_COLOURS = 4;

/**
 * A burst is a dump, or reads that follow each other closely. A chart without any has only its `mean`.
 * @typedef {Span & {ms: number, rate: number, colour: string, dump: number, lines: () => string[]}} Burst
 * @typedef {{canvas: HTMLCanvasElement, details: Element, bursts: Burst[], mean: number, chosen: number,
 *   drawn: {width: number, bars: ReturnType<typeof barsOf>}}} Chart
 */

/** @param {number} stream @returns {string} */
function streamColour(stream) {
  return `stream${stream % STREAM_COLOURS}`;
}

/** @param {Run} run @returns {Burst[]} */
function dumpBursts(run) {
  return run.dumps.map((dump, k) => ({
    start: dump.start,
    end: dump.end,
    ms: dump.ms,
    rate: dump.ms && dump.bytes / dump.ms / 1000,
    dump: k,
    colour: dump.state === "whole" ? streamColour(dump.stream) : "other",
    lines: () => describeDump(run, dump),
  }));
}

/** @param {View} view @param {boolean} reading @returns {Burst[]} */
function tracedBursts({ run, lanes }, reading) {
  const lists = lanes
    .filter((lane) => lane.kind === "phases")
    .map((lane) => lane.intervals.filter((i) => (run.phase[i] === READ) === reading));
  return stretchesOf(run, lists, (run.last - run.zero) / 500)
    .filter((each) => each.bytes && each.ms)
    .map((each) => ({
      ...each,
      rate: each.bytes / each.ms / 1000,
      dump: -1,
      colour: reading ? "read" : streamColour(0),
      lines: () => [reading ? "Reading" : "Writing", flowText(each.bytes, each.ms), beganText(run, each.start)],
    }));
}

/** Adds the charts that the run has figures for. @param {View} view @returns {Chart[]} */
function makeCharts(view) {
  const { run } = view,
    { report } = run,
    charts = [];
  const traced = tracedText(run);
  if (run.dumps.length)
    charts.push(addChart(run, "Writing, MB/s of each dump", dumpBursts(run), report.mb_per_s, dumpsCoverText(run)));
  else if (report.bytes)
    charts.push(addChart(run, "Writing, MB/s", tracedBursts(view, false), report.mb_per_s, traced));
  if (run.job.reads)
    charts.push(addChart(run, "Reading, MB/s", tracedBursts(view, true), report.read_mb_per_s, traced));
  return charts;
}

/**
 * A few ranks' bars would vanish under the rate of all, so they get a line of their own.
 * @param {Run} run @param {string} title @param {Burst[]} bursts @param {?number} overall
 * @param {string} whose the bars are, if not the whole job's @returns {Chart}
 */
function addChart({ report }, title, bursts, overall, whose) {
  const parent = element(byId("charts"), "div"),
    partial = whose && bursts.length && report.source === "summary";
  const mean = partial
    ? sumOf(bursts, (each) => each.rate * each.ms) / sumOf(bursts, (each) => each.ms) || 0
    : (overall ?? 0);
  const notes = [
    mean && `dashed: ${figure(mean)} ${partial ? "in the traces" : "overall"}`,
    partial && overall && `${figure(overall)} on ${counted(report.summary_ranks, "rank")}`,
  ];
  element(element(parent, "h2", title + (bursts.length ? whose : "")), "small", notes.filter(Boolean).join("; "));
  const canvas = /** @type {HTMLCanvasElement} */ (
    element(parent, "canvas", "", bursts.length ? "chart" : "chart flat")
  );
  canvas.setAttribute("role", bursts.length ? "application" : "img");
  canvas.setAttribute("aria-label", bursts.length ? `${title}. The left and right arrows go from bar to bar.` : title);
  if (bursts.length) canvas.tabIndex = 0;
  else element(parent, "p", "The summary has the total, and only a trace tells when that was.", "hint");
  const details = element(parent, "div", "", "details");
  details.setAttribute("role", "status");
  return { canvas, details, bursts, mean, chosen: -1, drawn: { width: 0, bars: [] } };
}

/** @param {Run} run @param {Chart} chart @param {number} time @returns {number} */
function chartPixel(run, chart, time) {
  return (
    CHART_GUTTER + ((time - run.zero) / (run.last - run.zero || 1)) * (chart.canvas.clientWidth - CHART_GUTTER - 3)
  );
}

/**
 * The index of the burst near a pixel, or -1. Of several that share it, the slowest.
 * @param {Run} run @param {Chart} chart @param {number} x @param {number} slack @returns {number}
 */
function burstAt(run, chart, x, slack) {
  const left = chartPixel(run, chart, run.zero),
    perMs = chartPixel(run, chart, run.zero + 1) - left;
  let best = -1,
    least = slack;
  chart.bursts.forEach((burst, k) => {
    const away =
      Math.floor(
        Math.max(left + (burst.start - run.zero) * perMs - x, x - left - (burst.end - run.zero) * perMs, 0) / 2,
      ) * 2;
    if (away < least || (away === least && best >= 0 && burst.rate < chart.bursts[best].rate))
      [best, least] = [k, away];
  });
  return best;
}

/** @param {View} view @param {Chart} chart @param {Colours} colours */
function drawChart(view, chart, colours) {
  const { run, scale } = view,
    g = cleanContext(chart.canvas),
    width = chart.canvas.clientWidth,
    base = chart.canvas.clientHeight - 19;
  const left = chartPixel(run, chart, run.zero),
    perMs = (chartPixel(run, chart, run.last) - left) / (run.last - run.zero || 1) || 1;
  const pixelAt = (/** @type {number} */ time) => left + (Math.min(time, run.last) - run.zero) * perMs;
  const most = chart.bursts.reduce((top, burst) => Math.max(top, burst.rate), chart.mean) || 1;
  const heightOf = (/** @type {number} */ rate) => Math.max(Math.round(((base - 8) * rate) / most), 2);
  if (view.to - view.from < scale.length) {
    const from = pixelAt(scale.time(view.from));
    g.fillStyle = colours("tint");
    g.fillRect(from - 3, 0, pixelAt(scale.time(view.to)) - from + 6, base);
  }
  for (const [y, value] of [
    [8, most],
    [base, 0],
  ]) {
    g.fillStyle = colours("line");
    g.fillRect(left, y, width, 1);
    g.fillStyle = colours("faint");
    g.fillText(figure(value), 0, y, CHART_GUTTER - 4);
  }
  if (run.last > run.zero)
    drawTicks(
      g,
      { left, right: width, y: base + 11 },
      (x) => (x - left) / perMs,
      (time) => left + time * perMs,
    );
  if (chart.drawn.width !== width) chart.drawn = { width, bars: barsOf(chart.bursts, pixelAt) };
  for (const bar of chart.drawn.bars) {
    g.fillStyle = colours(bar.colour);
    g.globalAlpha = 0.35;
    g.fillRect(bar.left, base - heightOf(bar.most), bar.width, heightOf(bar.most));
    g.globalAlpha = 1;
    g.fillRect(bar.left, base - heightOf(bar.least), bar.width, heightOf(bar.least));
  }
  for (const bar of chart.drawn.bars)
    if (bar.width > 8) g.clearRect(bar.left, base - heightOf(bar.most), 1, heightOf(bar.most));
  g.fillStyle = colours("ink");
  for (let x = left; x < width && chart.mean; x += 7) g.fillRect(x, base - heightOf(chart.mean), 3, 1);
  const chosen =
    chart.bursts.find((burst) => burst.dump >= 0 && burst.dump === view.dump) ?? chart.bursts[chart.chosen];
  if (!chosen) return;
  g.strokeStyle = colours("accent");
  g.lineWidth = 2;
  g.strokeRect(
    Math.round(pixelAt(chosen.start)) - 1,
    base - heightOf(chosen.rate) - 1,
    Math.max(Math.round(pixelAt(chosen.end) - pixelAt(chosen.start)), 2) + 2,
    heightOf(chosen.rate) + 1,
  );
}

/**
 * Bursts of one colour that share their pixels are one bar, which is solid up to the slowest. The tallest come first.
 * @param {Burst[]} bursts @param {(time: number) => number} pixelAt
 */
function barsOf(bursts, pixelAt) {
  /** @type {Map<string, {left: number, width: number, colour: string, least: number, most: number}>} */
  const bars = new Map();
  for (const { start, end, rate, colour } of bursts) {
    const left = 2 * Math.round(pixelAt(start) / 2),
      width = Math.max(Math.round(pixelAt(end)) - left - 1, 2);
    const bar = bars.get(colour + left) ?? { left, width, colour, least: rate, most: rate };
    bars.set(colour + left, {
      ...bar,
      width: Math.max(bar.width, width),
      least: Math.min(bar.least, rate),
      most: Math.max(bar.most, rate),
    });
  }
  return [...bars.values()].sort((a, b) => b.most - a.most);
}

/** @param {View} view @param {Chart} chart @param {number} k */
function chooseBurst(view, chart, k) {
  const burst = chart.bursts[(chart.chosen = k)];
  showDetails(chart.details, burst?.lines() ?? []);
  if (!burst) view.changed();
  else if (burst.dump >= 0) goToDump(view, burst.dump);
  else fit(view, [burst.start, burst.end].map(view.scale.place));
}
