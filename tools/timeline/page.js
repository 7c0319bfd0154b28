// The page: its texts, and what the pointer and the keys do.

const byId = (id) => document.getElementById(id);
const run = readRun(byId("data").textContent);
const view = { run, dumps: listDumps(), dump: -1, scroll: 0, marked: null, markedRanks: new Set() };
byId("data").remove();

function element(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

// The report has each dump's time. Its extent is that of the traced ranks' intervals around it.
function listDumps() {
  const dumps = run.report.iterations.filter((row) => row.iteration !== null).map((row) => ({
    ...row, iteration: String(row.iteration), anchor: row.start_ms - run.origin,
    title: `iteration ${row.iteration}${row.whole ? "" : row.failed ? " (failed)" : " (unfinished)"}`,
    start: Infinity, end: -Infinity,
  }));
  const byNumber = new Map();
  for (const dump of dumps) byNumber.set(dump.iteration, [...byNumber.get(dump.iteration) ?? [], dump]);
  const candidates = run.iterations.map((text) => byNumber.get(text && String(Number(text))));
  for (let i = 0; i < run.count; i++) {
    const same = run.phase[i] && candidates[run.iteration[i]];
    if (!same) continue;
    const dump = same.length === 1 ? same[0] : nearest(same, run.start[i]);
    // A log has rounds too, whose numbers are no dumps'. Timestamps may be rounded down.
    if (run.end[i] < dump.anchor - 2 || run.start[i] > dump.end_ms - run.origin + 2) continue;
    dump.start = Math.min(dump.start, run.start[i]);
    dump.end = Math.max(dump.end, run.end[i]);
  }
  return dumps.filter((dump) => dump.end >= dump.start).sort((a, b) => a.start - b.start);
}

function nearest(dumps, time) {
  const away = (dump) => Math.max(dump.anchor - time, time - dump.anchor - dump.ms);
  return dumps.reduce((a, b) => (away(b) < away(a) ? b : a));
}

function showTexts() {
  const { report } = run;
  byId("run").textContent = report.run ?? "";
  document.title = `iotimes ${report.run ?? "timeline"}`;
  for (const [term, value] of [
    ["output time", duration(report.ms)], ["written", size(report.bytes)],
    ["MB/s", report.mb_per_s && figure(report.mb_per_s)],
    ["dumps", figure(report.dumps) + (report.unfinished_dumps ? ` + ${report.unfinished_dumps} unfinished` : "") +
      (report.failed_dumps ? ` + ${report.failed_dumps} failed` : "")],
    ["of the run", report.output_share && `${Math.round(100 * report.output_share)}%`],
    ["read", report.read_bytes >= (report.bytes ? 65536 : 1) &&
      `${size(report.read_bytes)} in ${duration(report.read_ms)}`],
    ["MB/s read", report.read_bytes >= 1e6 && report.read_mb_per_s && figure(report.read_mb_per_s)],
    ["ranks traced", report.traced_ranks + (report.ranks ? ` of ${report.ranks}` : "")],
  ]) {
    if (!value) continue;
    const pair = element(byId("totals"), "div");
    element(pair, "dt", term);
    element(pair, "dd", value);
  }
  for (const phase of PHASES.slice(run.lanes.some((lane) => lane.regions) ? 0 : 1)) {
    if (phase === "read" && !run.phase.includes(PHASES.indexOf(phase))) continue;
    const entry = element(byId("legend"), "li"), swatch = element(entry, "span");
    swatch.className = "swatch";
    swatch.style.background = `var(--${phase})`;
    entry.append(phase);
  }
  byId("iteration").append(new Option("Jump to iteration", -1));
  view.dumps.forEach((dump, k) => byId("iteration").append(new Option(dump.title, k)));
  byId("throughput").hidden = !view.dumps.length;
}

function showFindings() {
  for (const finding of run.report.findings) {
    const button = element(element(byId("findings"), "li"), "button");
    element(element(button, "strong", finding.id + (finding.ms ? `, ${duration(finding.ms)}` : "")),
            "small", "show in the timeline \u203a");
    element(button, "span", finding.text);
    button.onclick = () => goToFinding(finding);
  }
  if (run.report.verdict) element(element(byId("findings"), "li"), "p", run.report.verdict);
}

// "0-2,7" is [0, 1, 2, 7].
function ranksOf(list) {
  return (list?.split(",") ?? []).flatMap((range) => {
    const [low, high = low] = range.split("-").map(Number);
    return Array.from({ length: high - low + 1 }, (_, k) => low + k);
  });
}

// A finding leads to the longest interval that it is about. A late rank's is the others' wait.
function goToFinding(finding) {
  const own = run.lanes.filter((lane) => lane.rank === finding.rank);
  // A finding has the folded name, and an interval the true one.
  const family = (name) => (finding.name?.includes("#") ? name.replace(/\d+/g, "#") : name);
  const about = (i) => PHASES[run.phase[i]] === finding.phase &&
    (finding.name === null || family(run.items[run.item[i]][1]) === family(finding.name)) &&
    (finding.id !== "empty-slices" || run.bytes[i] === 0);
  const there = (i) => finding.iteration === null ||
    Number(run.iterations[run.iteration[i]]) === finding.iteration;
  const length = (i) => run.end[i] - run.start[i];
  let best = -1;
  for (const lane of own.length && finding.id !== "late-rank" ? own : run.lanes)
    for (const i of lane.intervals) {
      if (!there(i) || !(finding.id === "incomplete" || about(i) || finding.phase === null)) continue;
      if (best < 0 || (finding.id === "incomplete" ? run.end[i] > run.end[best] : length(i) > length(best))) best = i;
    }
  view.marked = finding.id === "incomplete" || finding.phase === null ? (i) => i === best : about;
  view.markedRanks = new Set(ranksOf(finding.rank_list));
  if (own.length) byId("scroller").scrollTop = (run.lanes.indexOf(own[0]) - 3) * view.laneHeight;
  const dump = best < 0 ? -1 : view.dumps.findLastIndex((each) => each.start <= run.start[best]);
  if (best < 0) show(0, view.scale.length);
  else if (dump >= 0 && (finding.phase === null || length(best) * 50 > view.dumps[dump].ms)) goToDump(dump);
  else fit(run.start[best] - 10 * length(best), run.end[best] + 10 * length(best));
  byId("scroller").scrollIntoView({ block: "nearest" });
}

function goToDump(k) {
  if (view.dumps[k]) fit(view.dumps[k].start, view.dumps[k].end, k);
}

function fit(start, end, dump) {
  const from = view.scale.place(start), to = view.scale.place(end), margin = 0.03 * (to - from) || 1;
  show(from - margin, to + margin, dump);
}

function show(from, to, dump = -1) {
  const length = Math.min(Math.max(to - from, 1e-4), view.scale.length);
  view.from = Math.min(Math.max(from, 0), view.scale.length - length);
  view.to = view.from + length;
  byId("iteration").value = view.dump = dump;
  redraw();
}

function zoom(factor, centre = (view.from + view.to) / 2) {
  show(centre - (centre - view.from) * factor, centre + (view.to - centre) * factor);
}

function pan(share) {
  const by = share * (view.to - view.from);
  show(view.from + by, view.to + by);
}

function stepDump(by) {
  const middle = view.scale.time((view.from + view.to) / 2);
  const after = view.from === 0 && view.to === view.scale.length ? 0
    : firstWhere(view.dumps.length, (k) => view.dumps[k].start > middle);
  goToDump(view.dump >= 0 ? view.dump + by : by > 0 ? after : Math.max(after - 1, 0));
}

function redraw() {
  view.frame ||= requestAnimationFrame(draw);
}

function draw() {
  const colours = palette(), room = Math.max(0.6 * window.innerHeight, 240);
  view.frame = 0;
  view.laneHeight = Math.min(Math.max(Math.floor(room / run.lanes.length), 5), 36);
  const height = Math.max(run.lanes.length, 1) * view.laneHeight;
  byId("spacer").style.height = `${height}px`;
  byId("scroller").style.height = byId("lanes").style.height = `${Math.min(height, room)}px`;
  view.width = byId("lanes").clientWidth;
  view.scroll = byId("scroller").scrollTop;
  drawAxis(view, byId("axis"), colours);
  drawLanes(view, byId("lanes"), colours);
  drawRates(view, byId("rates"), colours);
}

// The interval under the pointer, or one within two pixels of it.
function intervalAt(event) {
  const lane = run.lanes[Math.floor((event.offsetY + view.scroll) / view.laneHeight)];
  if (!lane || event.offsetX < GUTTER) return null;
  const place = placeOf(view, event.offsetX), slack = placeOf(view, event.offsetX + 2) - place;
  const k = firstWhere(lane.intervals.length, (j) => view.scale.to[lane.intervals[j]] >= place);
  const i = [lane.intervals[k], lane.intervals[k - 1]].find(
    (each) => view.scale.from[each] - slack <= place && view.scale.to[each] + slack >= place);
  return i === undefined ? null : { lane, i };
}

function describe({ lane, i }) {
  const [kind, name] = run.items[run.item[i]], ms = run.end[i] - run.start[i];
  const part = run.parts[run.part[i]], iteration = run.iterations[run.iteration[i]];
  const what = kind === "iteration" ? "" : `${kind} ${name}` +
    (part && kind !== "file" ? `, ${kind === "species" ? "slice" : "component"} ${part}` : "");
  return [
    `${run.phase[i] ? PHASES[run.phase[i]] + (what && " of ") : ""}${what}: ${duration(ms)}`,
    run.calls[i] > 1 && `the sum of ${WHOLE.format(run.calls[i])} small calls around this time`,
    run.bytes[i] >= 0 && size(run.bytes[i]) + (ms && run.bytes[i] ? ` at ${figure(run.bytes[i] / ms / 1000)} MB/s` : ""),
    `rank ${lane.rank}${lane.thread ? `, thread ${lane.thread}` : ""}${iteration && `, iteration ${iteration}`}`,
    `began ${new Date(run.origin + run.start[i]).toISOString().replace("T", " ").replace("Z", " UTC")}`,
  ].filter(Boolean).join("\n");
}

function showTip(event, text) {
  const tip = byId("tip");
  tip.hidden = !text;
  tip.textContent = text;
  const above = event.clientY + tip.offsetHeight + 24 > window.innerHeight;
  tip.style.left = `${Math.max(Math.min(event.clientX + 14, window.innerWidth - tip.offsetWidth - 20), 0)}px`;
  tip.style.top = `${event.clientY + (above ? -tip.offsetHeight - 10 : 18)}px`;
}

function listenToLanes(lanes) {
  let drag = null;
  lanes.onpointerdown = (event) => {
    drag = event;
    lanes.setPointerCapture(event.pointerId);
  };
  lanes.onpointerup = lanes.onpointercancel = () => { drag = null; };
  lanes.onpointermove = (event) => {
    const found = !drag && intervalAt(event);
    showTip(event, found ? describe(found) : "");
    if (!drag) return;
    pan((drag.clientX - event.clientX) / (view.width - GUTTER));
    byId("scroller").scrollTop += drag.clientY - event.clientY;
    drag = event;
  };
  lanes.ondblclick = (event) => {
    const found = intervalAt(event);
    if (found) fit(run.start[found.i], run.end[found.i]);
  };
  // Over the ranks' names the wheel scrolls, as usual.
  lanes.addEventListener("wheel", (event) => {
    if (event.offsetX < GUTTER) return;
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX * pixels / view.width);
    else zoom(Math.exp(event.deltaY * pixels / 400), placeOf(view, event.offsetX));
  }, { passive: false });
}

function listenToRates(rates) {
  const dumpAt = (event) => rateBars(view, rates).find(
    (bar) => event.offsetX >= bar.left && event.offsetX < bar.left + bar.width)?.dump;
  rates.onclick = (event) => goToDump(dumpAt(event));
  rates.onpointermove = (event) => {
    const dump = view.dumps[dumpAt(event)];
    showTip(event, dump ? `${dump.title}: ${figure(dump.mb_per_s ?? 0)} MB/s\n` +
      `${size(dump.bytes)} in ${duration(dump.ms)}; rank ${dump.slowest_rank} took longest` : "");
  };
}

function listen() {
  const keys = {
    "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2), n: () => stepDump(1),
    p: () => stepDump(-1), ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2),
    0: () => {
      view.marked = null;
      view.markedRanks.clear();
      show(0, view.scale.length);
    },
  };
  for (const [id, key] of Object.entries({ in: "+", out: "-", next: "n", previous: "p", all: "0" }))
    byId(id).onclick = keys[key];
  document.onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && event.target.tagName !== "SELECT") keys[event.key]?.();
  };
  byId("iteration").onchange = (event) => goToDump(Number(event.target.value));
  byId("squeeze").onchange = (event) => {
    const [start, end] = [view.from, view.to].map(view.scale.time);
    view.scale = makeScale(run, event.target.checked);
    show(view.scale.place(start), view.scale.place(end), view.dump);
  };
  listenToLanes(byId("lanes"));
  listenToRates(byId("rates"));
  byId("lanes").onpointerleave = byId("rates").onpointerleave = (event) => showTip(event, "");
  byId("scroller").onscroll = window.onresize = redraw;
  window.matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
}

showTexts();
showFindings();
listen();
view.scale = makeScale(run, byId("squeeze").checked);
show(0, view.scale.length);
draw();
