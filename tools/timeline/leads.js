// From a finding to its place in the lanes. Who is at fault is the report's to say, and for a hung job
// iotimes status's. This only looks up what that rank did.

/**
 * A finding of the report, with its row of views/page-job.awk. `ranks` lists whom it blames, and `culprits`
 * has the lanes for that: the worst first, and untraced ranks only as far as there is room.
 * @typedef {{id: string, ms: number, text: string, phase: ?string, item: ?number, iteration: ?string,
 *   wait_item: ?number, wait_phase: ?string, loss_item: ?number, loss_phase: ?string, latest: ?number,
 *   hung: boolean, ranks: ?string, culprits: string[], note: string}} Lead
 *
 * What is outlined: the culprits' `lanes`; in those, or else in all, the intervals that it is `about` and
 * perhaps the `open` calls; and the worst `span`, in its `lane`, which is a pause if its k is -1.
 * @typedef {{lanes: Lane[], about: (i: number) => boolean, open: boolean, lane: ?Lane, span: ?(Span & Spot)}} Marks
 */

/** @param {Run} run @returns {Lead[]} */
function listLeads(run) {
  const { job } = run,
    odd = job.groups[0]?.odd ? job.groups[0] : null;
  const say = (/** @type {string} */ list, /** @type {string} */ ofOne, /** @type {string} */ ofMore) =>
    `${capital(ranksText(shorten(list, 60)))} ${/[-,]/.test(list) ? ofMore : ofOne}`;
  return run.report.findings.map((/** @type {any} */ finding, /** @type {number} */ k) => {
    const hung = finding.id === "incomplete" && job.status !== null;
    const worst = hung ? null : (finding.rank ?? job.leads[k].latest);
    const ranks = hung ? (odd?.rank_list ?? null) : worst === null ? null : finding.rank_list;
    const culprits = culpritsOf(run, ranks, worst, hung);
    const untraced = culprits.filter((each) => !run.mainThreads.has(Number(each))).join(",");
    const note = [
      hung && odd ? `${say(ranks, "is the odd one", "are the odd ones")} out: ${odd.text}.` : "",
      untraced && `${say(untraced, "has", "have")} no trace.`,
    ]
      .join(" ")
      .trim();
    return { ...finding, ...job.leads[k], hung, ranks, culprits, note };
  });
}

/** @param {Run} run @param {?string} list @param {?number} worst @param {boolean} hung @returns {string[]} */
function culpritsOf(run, list, worst, hung) {
  const ranges = rangesOf(list);
  const listed = (/** @type {number} */ rank) => ranges.some(([low, high]) => low <= rank && rank <= high);
  const traced = [...run.mainThreads.keys()].filter(listed);
  const groups = run.open.filter((call) => call.thread === null).map((call) => call.rank_list);
  const first = ranges.flatMap(([low, high]) =>
    Array.from({ length: Math.min(high - low + 1, MOST_CULPRITS) }, (_, k) => low + k),
  );
  const others = hung ? groups.filter((group) => listed(parseInt(group, 10))) : first.slice(0, MOST_CULPRITS);
  return [...new Set([...(worst === null ? [] : [worst]), ...traced, ...others].map(String))];
}

/**
 * Of several dumps with the finding's number, the index of the one that it means; or -1.
 * @param {Run} run @param {Lead} lead @returns {number}
 */
function dumpOfLead({ dumps }, lead) {
  const state = { failed: "failed", incomplete: "unfinished" }[lead.id];
  const numbered = dumps.filter((dump) => lead.iteration !== null && dump.iteration === lead.iteration);
  const meant = numbered.filter(
    (dump) => dump.state === state || (lead.latest !== null && dump.late_rank === lead.latest),
  );
  return dumps.indexOf((meant.length ? meant : numbered).sort((a, b) => b.ms - a.ms)[0]);
}

/**
 * @param {Run} run @param {?number} item @param {?string} phase @param {?Span} within
 * @returns {(i: number) => boolean}
 */
function matcher(run, item, phase, within) {
  const wanted = PHASES.indexOf(phase ?? "");
  // A trace's timestamps may be rounded down.
  return (i) =>
    (wanted < 0 ? run.phase[i] !== REGION : run.phase[i] === wanted) &&
    (item === null || foldedItem(run, i) === item) &&
    (!within || (run.end[i] >= within.start - 1 && run.start[i] <= within.end));
}

/** @param {Run} run @param {Lane[]} lanes @param {(i: number) => boolean} about @returns {?(Span & Spot)} */
function longestOf(run, lanes, about) {
  let best = null;
  for (const lane of lanes)
    for (let k = 0; k < lane.intervals.length; k++) {
      const i = lane.intervals[k],
        start = run.start[i],
        end = run.end[i];
      if ((!best || end - start > best.end - best.start) && about(i)) best = { lane, k, start, end };
    }
  return best;
}

/**
 * What a lane was in for most of a time: an interval, or with k at -1 a pause.
 * @param {Run} run @param {Lane} lane @param {Span} time @returns {Span & Spot}
 */
function mostOf(run, lane, time) {
  const list = lane.intervals,
    overlap = (/** @type {Span} */ span) => Math.min(span.end, time.end) - Math.max(span.start, time.start);
  let best = { lane, k: -1, start: time.start, end: time.start };
  for (let k = firstWhere(list.length, (j) => run.end[list[j]] > time.start); k <= list.length; k++) {
    const start = run.start[list[k]] ?? Math.max(time.end, run.end[list[k - 1]] ?? 0);
    const pause = {
      lane,
      k: -1,
      start: Math.max(run.end[list[k - 1]] ?? time.start, time.start),
      end: Math.min(start, time.end),
    };
    for (const span of [pause, { lane, k, start, end: run.end[list[k]] ?? start }])
      if (overlap(span) > overlap(best)) best = span;
    if (start >= time.end) break;
  }
  return best;
}

/**
 * A late rank's place is wherever it was while the others waited.
 * @param {View} view @param {Lead} lead @param {Lane[]} own @param {?Dump} dump @returns {Marks}
 */
function markLateRank({ run, lanes }, lead, own, dump) {
  const others = lanes.filter((lane) => lane.kind === "phases" && lane.rank !== lead.latest);
  /** @type {?Span} */
  let wait =
    lead.wait_phase === null ? null : longestOf(run, others, matcher(run, lead.wait_item, lead.wait_phase, dump));
  // A wait in MPI before the writes is in no lane, and neither is that of untraced ranks.
  if (!wait && dump) wait = { start: Math.max(dump.start - (dump.wait_ms ?? 0), run.zero), end: dump.end };
  const mine = own.filter((lane) => lane.rank === lead.latest);
  const lane = mine.find((each) => each.intervals.length) ?? mine[0];
  const lost =
    lead.loss_phase === null || wait ? null : longestOf(run, mine, matcher(run, lead.loss_item, lead.loss_phase, null));
  const span = wait
    ? mostOf(run, lane, wait)
    : (lost ?? longestPause(run, lane, matcher(run, lead.wait_item, lead.wait_phase, null)));
  return { lanes: own, about: () => false, open: false, lane, span };
}

/**
 * @param {Run} run @param {Lane} lane @param {(i: number) => boolean} follows the intervals that it may end at
 * @returns {?(Span & Spot)}
 */
function longestPause(run, lane, follows) {
  let best = null;
  for (let k = 1; k < lane.intervals.length; k++) {
    const start = run.end[lane.intervals[k - 1]],
      end = run.start[lane.intervals[k]];
    if (end - start > (best ? best.end - best.start : 0) && follows(lane.intervals[k]))
      best = { lane, k: -1, start, end };
  }
  return best;
}

/** @param {View} view @param {Lead} lead @param {Lane[]} own @param {?Dump} dump @returns {Marks} */
function markIntervals({ run, lanes }, lead, own, dump) {
  const matches = matcher(run, lead.item, lead.phase, dump),
    placed = Boolean(lead.phase ?? lead.item ?? dump);
  const fits = (/** @type {number} */ i) => placed && matches(i) && (lead.id !== "empty-slices" || run.empty[i] === 1);
  const span = longestOf(run, own.length ? own : lanes, fits);
  const least = span && lead.phase === null ? (span.end - span.start) / 2 : 0;
  return {
    lanes: own,
    about: (i) => run.end[i] - run.start[i] >= least && fits(i),
    open: false,
    lane: span?.lane ?? own[0],
    span,
  };
}

/** @param {Lane[]} own @returns {Marks} */
function markOpenCalls(own) {
  return { lanes: own, about: () => false, open: true, lane: own.find((lane) => lane.open) ?? own[0], span: null };
}

/** Shows a finding's place. @param {View} view @param {Lead} lead */
function follow(view, lead) {
  const { run } = view,
    k = dumpOfLead(run, lead),
    dump = run.dumps[k] ?? null;
  const own = lead.culprits.flatMap((ranks) => view.lanes.filter((lane) => lane.named && lane.ranks === ranks));
  view.marks = lead.hung
    ? markOpenCalls(own)
    : (lead.latest === null ? markIntervals : markLateRank)(view, lead, own, dump);
  const { lane, span } = view.marks;
  if (lead.hung) showOpenCalls(view, dump);
  else if (span) showAround(view, span, k);
  else if (dump) goToDump(view, k);
  else show(view, 0, view.scale.length);
  choose(view, null);
  if (!lane) return;
  revealLane(view, lane);
  showDetails(byId("details"), describeMarks(run, lane, view.marks));
}

/** @param {Run} run @param {Lane} lane @param {Marks} marks @returns {string[]} */
function describeMarks(run, lane, { open, span }) {
  if (open && lane.open) return describe(run, { lane, k: lane.intervals.length });
  if (!lane.intervals.length) return [`${laneText(lane)}: ${emptyText(run, lane)}`];
  if (!span) return [laneText(lane)];
  if (span.k >= 0) return describe(run, span);
  return [`${capital(pauseText(run))}: ${duration(span.end - span.start)}`, laneText(lane), beganText(run, span.start)];
}

/** @param {View} view @param {Span} span @param {number} k its dump, or -1 if that is not known */
function showAround(view, span, k) {
  if (k < 0) k = view.run.dumps.findLastIndex((each) => each.start <= span.start + 1 && span.start <= each.end);
  const dump = view.run.dumps[k],
    ms = span.end - span.start;
  if (view.scale.place(span.end) - view.scale.place(span.start) < 0.9 * ms) setSqueeze(view, false);
  if (dump && 50 * ms > dump.end - dump.start)
    fit(view, [Math.min(dump.start, span.start), Math.max(dump.end, span.end)].map(view.scale.place), k);
  else fit(view, [view.scale.place(span.start) - 10 * ms, view.scale.place(span.end) + 10 * ms]);
}

/** @param {View} view @param {?Dump} dump the unfinished one */
function showOpenCalls(view, dump) {
  const { run } = view,
    open = view.lanes.filter((lane) => lane.open && lane.open.since !== null);
  const first = open.reduce((time, lane) => Math.min(time, openSince(run, lane)), dump?.start ?? run.last);
  // A dump that has hardly begun shows nothing, so the one before it is in view too.
  const before = run.dumps.findLast((each) => each.start <= first && (each !== dump || run.last - each.start > 20));
  fit(view, placesOfSpan(view, { start: before?.start ?? run.zero, end: run.last }, true));
}
