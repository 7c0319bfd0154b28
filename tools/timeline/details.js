// Intervals, open calls and dumps in words, for the tooltip and for the details that are read aloud.

/** Why a lane has no intervals. @param {Run} run @param {Lane} lane @returns {string} */
function emptyText(run, lane) {
  return lane.kind === "untraced"
    ? "no trace"
    : run.job.filters
      ? "nothing passes the filters"
      : "nothing written or read";
}

/** Where a filter or a gap has taken intervals, a pause may have had some. @param {Run} run @returns {string} */
function pauseText(run) {
  return run.job.has_holes ? "in the program, or in calls that this page lacks" : "in the program";
}

/** Says so if traces are only some of the job. @param {Run} run @returns {string} */
function tracedText({ report }) {
  return report.traced_ranks < report.ranks ? `, on ${counted(report.traced_ranks, "traced rank")}` : "";
}

/** @param {Run} run @returns {string} */
function dumpsCoverText(run) {
  return run.job.dumps_source === "traces" ? tracedText(run) : "";
}

/** @param {OpenCall} call @returns {string} */
function openTime(call) {
  return call.ms === null ? "" : `, begun ${duration(call.ms)} ago`;
}

/** @param {Run} run @param {Dump} dump @returns {string} */
function dumpTitle(run, dump) {
  const { streams } = run.job,
    pattern = streams.length > 1 && streams[dump.stream].pattern;
  return (
    (dump.iteration === null ? "a dump" : `iteration ${dump.iteration}`) +
    (pattern ? ` of ${shorten(pattern, 40)}` : "") +
    (dump.count > 1 ? ` and ${WHOLE.format(dump.count - 1)} more` : "") +
    (dump.state === "whole" ? "" : ` (${dump.state})`)
  );
}

/** @param {number} bytes @param {number} ms @returns {string} */
function flowText(bytes, ms) {
  return `${size(bytes)} in ${duration(ms)}${bytes && ms ? `: ${figure(bytes / ms / 1000)} MB/s` : ""}`;
}

/**
 * In collective output the rank that took longest is one that waited, so only a late one is named.
 * @param {Run} run @param {Dump} dump @returns {string[]}
 */
function describeDump(run, dump) {
  return [
    capital(dumpTitle(run, dump)),
    flowText(dump.bytes, dump.ms),
    dump.late_rank === null
      ? ""
      : `Rank ${dump.late_rank} came last, and the others waited ${duration(dump.wait_ms ?? 0)}`,
    beganText(run, dump.start),
  ].filter(Boolean);
}

/** @param {Run} run @param {number} time @returns {string} */
function beganText(run, time) {
  const ms = time - run.zero;
  return `Began at ${clock(Number(ms.toFixed(ms < SECOND ? 3 : 0)))}, ${calendar(run.origin + time)}`;
}

/** @param {Lane} lane @param {number} [thread] @returns {string} */
function laneText(lane, thread = lane.thread) {
  return capital(ranksText(lane.ranks)) + (lane.background ? `, background thread ${thread}` : "");
}

/** @param {Run} run @param {Spot} spot @returns {string[]} */
function describe(run, { lane, k }) {
  const i = lane.intervals[k],
    { open } = lane;
  if (i !== undefined) return describeInterval(run, lane, i).filter(Boolean);
  const who = laneText(lane) + (lane.kind === "untraced" || !open ? `: ${emptyText(run, lane)}` : "");
  if (!open) return [who];
  return [
    `Still open: ${open.text}${openTime(open)}`,
    who,
    open.name && !open.text.includes(open.name) ? `${capital(open.kind)} ${open.name}` : "",
    open.since === null ? "" : beganText(run, open.since),
  ].filter(Boolean);
}

/** @param {Run} run @param {Lane} lane @param {number} i @returns {string[]} */
function describeInterval(run, lane, i) {
  const [kind, name] = run.items[run.item[i]],
    ms = run.end[i] - run.start[i];
  const part = run.parts[run.part[i]],
    iteration = run.iterations[run.iteration[i]];
  const [api, file] = JSON.parse(run.files[run.file[i]]);
  const what =
    kind === "iteration"
      ? ""
      : `${kind} ${name}` + (part && kind !== "file" ? `, ${kind === "species" ? "slice" : "component"} ${part}` : "");
  return [
    `${run.phase[i] === REGION ? "" : PHASES[run.phase[i]] + (what && " of ")}${what}: ${duration(ms)}`,
    laneText(lane, run.thread[i]) + (iteration && `, iteration ${iteration}`),
    run.calls[i] > 1 ? `The sum of ${counted(run.calls[i], "small call")} around this time` : "",
    run.empty[i] ? "An empty slice" : run.bytes[i] ? flowText(run.bytes[i], ms) : "",
    api ? `Through ${layerTitle(api)}, file ${file}` : file && `File ${file}`,
    layersText(run, i),
    beganText(run, run.start[i]),
  ];
}

/**
 * A trace has only the outermost call, and the summary the layers under each name.
 * @param {Run} run @param {number} i @returns {string}
 */
function layersText(run, i) {
  /** @type {{item: number, layer: string, ms: number}[]} */
  const all = run.job.layers;
  const item = foldedItem(run, i),
    layers = all.filter((row) => row.item === item).sort((a, b) => b.ms - a.ms);
  const ms = layers.reduce((sum, row) => sum + row.ms, 0);
  const shares = layers
    .filter((row) => ms && row.ms >= 0.005 * ms)
    .map((row) => `${percent(row.ms, ms)} ${layerTitle(row.layer)}`);
  const whose = run.items[run.item[i]][0] === "iteration" ? "opening and closing" : "this name";
  return shares.length ? `Layers of ${whose}, over the whole job: ${shares.join(", ")}` : "";
}

/** @param {Element} parent @param {string[]} lines */
function showDetails(parent, lines) {
  parent.replaceChildren();
  for (const line of lines) longText(element(parent, "p"), line, 200);
}

/** Chooses a spot, or none, and tells of it under the lanes. @param {View} view @param {?Spot} spot */
function choose(view, spot) {
  view.chosen = spot;
  showDetails(byId("details"), spot ? describe(view.run, spot) : []);
  view.changed();
}

/** Where the mouse is. The tooltip is made anew from that after each change, so it cannot go stale. */
const mouse = { x: -1, y: -1 };

/** @param {Map<Element, (x: number, y: number) => string[]>} sources what each canvas says of a point in it */
function showTip(sources) {
  const tip = byId("tip"),
    under = document.elementFromPoint(mouse.x, mouse.y),
    box = under?.getBoundingClientRect();
  const lines = (under && box && sources.get(under)?.(mouse.x - box.left, mouse.y - box.top)) ?? [];
  tip.hidden = !lines.length;
  tip.textContent = lines.map((line) => shorten(line, 160)).join("\n");
  tip.style.left = "0";
  const above = mouse.y + tip.offsetHeight + 24 > innerHeight;
  tip.style.left = `${Math.max(Math.min(mouse.x + 14, document.documentElement.clientWidth - tip.offsetWidth - 6), 0)}px`;
  tip.style.top = `${mouse.y + (above ? -tip.offsetHeight - 10 : 18)}px`;
}
