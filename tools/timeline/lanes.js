// Sorts the intervals into lanes, and gives lanes also to the untraced ranks that there is something to say of.

const REGION_DEPTHS = 8,
  MOST_CULPRITS = 16;

/**
 * A lane has the phases of a thread, one depth of its regions, or ranks without a trace. A `named` one
 * is a finding's culprit. Its `open` call comes after its intervals.
 * @typedef {{kind: "phases"|"regions"|"untraced", rank: number, ranks: string, thread: number, background: boolean,
 *   label: string, intervals: number[], open: ?OpenCall, named: boolean}} Lane
 */

/** @param {Run} run @param {Lead[]} leads @returns {Lane[]} */
function makeLanes(run, leads) {
  const open = new Map(
    run.open.flatMap((call) =>
      call.thread === null ? [] : [[threadOf(run, Number(call.rank_list), call.thread), call]],
    ),
  );
  const busy = new Set([...run.threads.values()].map((thread) => thread.rank));
  for (const [rank, main] of run.mainThreads) if (!busy.has(rank)) threadOf(run, rank, Math.max(main, 0));
  const lanes = joinWorkers(
    run,
    [...run.threads.values()].map((thread) => lanesOf(run, thread, open.get(thread) ?? null)),
  );
  for (const call of run.open) if (call.thread === null) lanes.push(untracedLane(call.rank_list, call));
  for (const lead of lanes.length ? leads : [])
    for (const ranks of lead.culprits) {
      if (!lanes.some((lane) => lane.ranks === ranks)) lanes.push(untracedLane(ranks, null));
      for (const lane of lanes) lane.named ||= lane.ranks === ranks && lane.kind !== "regions";
    }
  const several = (/** @type {Lane} */ lane) => Number(lane.ranks !== String(lane.rank));
  return lanes.sort(
    (a, b) =>
      several(a) - several(b) || a.rank - b.rank || Number(a.background) - Number(b.background) || a.thread - b.thread,
  );
}

/** @param {Run} run @param {Thread} thread @param {?OpenCall} open @returns {Lane[]} */
function lanesOf(run, thread, open) {
  const { rank, number } = thread,
    background = number !== (run.mainThreads.get(rank) ?? 0);
  const lanes =
    thread.phases.length || open || !thread.regions.length
      ? [thread.phases.sort((a, b) => run.start[a] - run.start[b])]
      : [];
  /** @type {number[][]} */
  const depths = [];
  for (const i of thread.regions.sort((a, b) => run.start[a] - run.start[b] || run.end[b] - run.end[a])) {
    const free = depths.find((lane) => run.end[lane[lane.length - 1]] <= run.start[i] + 1e-6);
    if (free) free.push(i);
    else if (depths.length < REGION_DEPTHS) depths.push([i]);
  }
  return [...lanes, ...depths].map((intervals, k) => ({
    kind: k < lanes.length ? "phases" : "regions",
    rank,
    ranks: String(rank),
    thread: number,
    background,
    label: [`rank ${rank}${background ? `, thread ${number}` : ""}`, lanes.length ? "regions" : ""][k] ?? "",
    intervals,
    open: k ? null : open,
    named: false,
  }));
}

/**
 * A program may start a thread for each dump, so a rank's background threads share a lane if one follows the other.
 * @param {Run} run @param {Lane[][]} threads the lanes of each @returns {Lane[]}
 */
function joinWorkers(run, threads) {
  const isWorker = (/** @type {Lane[]} */ [lane, more]) =>
    lane.background && lane.kind === "phases" && lane.intervals.length && !lane.open && !more;
  const workers = threads
    .filter(isWorker)
    .flat()
    .sort((a, b) => run.start[a.intervals[0]] - run.start[b.intervals[0]]);
  /** @type {Map<number, Lane[]>} */
  const joined = new Map();
  for (const worker of workers) {
    const lanes = joined.get(worker.rank) ?? [];
    const free = lanes.find(
      ({ intervals }) => run.end[intervals[intervals.length - 1]] <= run.start[worker.intervals[0]],
    );
    if (free) {
      for (const i of worker.intervals) free.intervals.push(i);
      free.label = `rank ${free.rank}, threads`;
    } else lanes.push(worker);
    joined.set(worker.rank, lanes);
  }
  return [...threads.filter((lanes) => !isWorker(lanes)), ...joined.values()].flat();
}

/** @param {string} ranks @param {?OpenCall} open @returns {Lane} */
function untracedLane(ranks, open) {
  const count = rangesOf(ranks).reduce((sum, [low, high]) => sum + high - low + 1, 0);
  return {
    kind: "untraced",
    rank: parseInt(ranks, 10),
    ranks,
    thread: 0,
    background: false,
    label: ranks.length <= 12 ? ranksText(ranks) : counted(count, "rank"),
    intervals: [],
    open,
    named: false,
  };
}

/** When the lane's open call began, as far as that is known. @param {Run} run @param {Lane} lane @returns {number} */
function openSince(run, lane) {
  return Math.max(lane.open?.since ?? run.zero, run.end[lane.intervals[lane.intervals.length - 1]] ?? run.zero);
}

/**
 * The stretches in which any of the intervals goes on, in order. Those that come within `slack` of each other
 * are one, whose `ms` leaves the pauses out.
 * @param {Run} run @param {number[][]} lists each in order @param {number} slack
 * @returns {(Span & {ms: number, bytes: number})[]}
 */
function stretchesOf(run, lists, slack) {
  const pieces = [];
  for (const list of lists) {
    let piece = null;
    for (const i of list) {
      if (!piece || run.start[i] > piece.end + 1e-6)
        pieces.push((piece = { start: run.start[i], end: run.start[i], ms: 0, bytes: 0 }));
      piece.end = Math.max(piece.end, run.end[i]);
      piece.bytes += run.bytes[i];
    }
  }
  const stretches = [];
  let last = null;
  for (const piece of pieces.sort((a, b) => a.start - b.start)) {
    if (!last || piece.start > last.end + slack) stretches.push((last = { ...piece, end: piece.start, bytes: 0 }));
    last.ms += Math.max(piece.end - Math.max(piece.start, last.end), 0);
    last.end = Math.max(last.end, piece.end);
    last.bytes += piece.bytes;
  }
  return stretches;
}
