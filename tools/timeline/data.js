// Reads the run: its intervals into typed arrays, the report, and what the page tells besides.
//
// views/timeline.awk writes these lines. Times are milliseconds since the origin.
//   L RANK THREAD    I ITERATION    C [API,FILE]     hold for the intervals that follow
//   N ID [KIND,NAME]    P ID NAME                    name an item and a part, in JSON
//   PHASE ITEM PART START DURATION [BYTES [CALLS]]   an interval, or the sum of several. Phase 0 is a region,
//                                                    and an empty start is the end of the interval before
//   E                 that interval flushed an empty slice
//   T RANK THREAD     the rank has a trace, and that is its main thread
//   F ITEM FOLDED     findings and layers know the item by another
//   O ORIGIN          is followed by two JSON objects: the report, and that of views/page-*.awk

const PHASES = ["region", "open", "setup", "prepare", "flush", "other", "close", "read"];
const REGION = 0,
  READ = PHASES.indexOf("read");

/**
 * @typedef {ReturnType<typeof emptyRun>} Run
 * @typedef {{rank: number, number: number, phases: number[], regions: number[]}} Thread
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {iteration: ?string, state: string, stream: number, count: number, ms: number, bytes: number,
 *   late_rank: ?number, wait_ms: ?number}} Dump
 * @typedef {{rank_list: string, thread: ?number, since: ?number, ms: ?number, phase: string,
 *   kind: string, name: ?string, part: ?string, iteration: ?string, text: string}} OpenCall
 */

/** @param {number} room for so many intervals @param {number} origin @param {any} report @param {any} job */
function emptyRun(room, origin, report, job) {
  return {
    origin,
    report,
    job,
    count: 0,
    /** The times at which the run begins and ends. */ zero: 0,
    last: 0,
    /** @type {Dump[]} */ dumps: job.dumps,
    /** @type {OpenCall[]} */ open: job.open,
    /** @type {string[][]} */ items: [],
    /** @type {Map<number, number>} */ folded: new Map(),
    /** @type {Map<string, Thread>} */ threads: new Map(),
    /** @type {Map<number, number>} */ mainThreads: new Map(),
    parts: [""],
    iterations: [""],
    files: ['["",""]'],
    start: new Float64Array(room),
    end: new Float64Array(room),
    bytes: new Float64Array(room),
    phase: new Uint8Array(room),
    empty: new Uint8Array(room),
    calls: new Uint32Array(room),
    thread: new Uint32Array(room),
    item: new Int32Array(room),
    part: new Int32Array(room),
    iteration: new Int32Array(room),
    file: new Int32Array(room),
  };
}

/** @param {string} text @returns {Run} */
function readRun(text) {
  const split = text.lastIndexOf("\nO "),
    reportAt = text.indexOf("\n", split + 1);
  const jobAt = text.indexOf("\n}\n", reportAt) + 2;
  let room = 0;
  for (let at = 0; at < split; at = text.indexOf("\n", at + 1)) room++;
  const run = emptyRun(
    room,
    Number(text.slice(split + 3, reportAt)),
    JSON.parse(text.slice(reportAt, jobAt)),
    JSON.parse(text.slice(jobAt)),
  );
  const numbers = new Float64Array(7);
  let thread = null;
  for (let at = 0, end; at < split; at = end + 1) {
    end = text.indexOf("\n", at);
    if (text[at] === "L") thread = threadOf(run, readNumbers(text, at + 2, end, numbers)[0], numbers[1]);
    else if (text[at] > "9") readName(run, text[at], text.slice(at + 2, end));
    else if (thread) addInterval(run, thread, readNumbers(text, at, end, numbers));
  }
  findExtent(run);
  return run;
}

/** @param {Run} run @param {number} rank @param {number} number @returns {Thread} */
function threadOf(run, rank, number) {
  const thread = run.threads.get(`${rank} ${number}`) ?? { rank, number, phases: [], regions: [] };
  run.threads.set(`${rank} ${number}`, thread);
  return thread;
}

/** @param {Run} run @param {string} letter @param {string} rest */
function readName(run, letter, rest) {
  const id = parseInt(rest, 10),
    value = rest.slice(rest.indexOf(" ") + 1);
  if (letter === "I") run.iterations.push(rest);
  else if (letter === "C") run.files.push(rest);
  else if (letter === "E") run.empty[run.count - 1] = 1;
  else if (letter === "T") run.mainThreads.set(id, Number(value));
  else if (letter === "F") run.folded.set(id, Number(value));
  else (letter === "N" ? run.items : run.parts)[id] = JSON.parse(value);
}

/**
 * Many times quicker than split() and Number(). A missing number is NaN.
 * @param {string} text @param {number} at @param {number} end @param {Float64Array} numbers @returns {Float64Array}
 */
function readNumbers(text, at, end, numbers) {
  for (let k = 0; k < numbers.length; k++, at++) {
    const first = at;
    let value = 0,
      divisor = 0,
      sign = 1;
    for (let code; at < end && (code = text.charCodeAt(at)) !== 32; at++) {
      if (code === 45) sign = -1;
      else if (code === 46) divisor = 1;
      else {
        value = 10 * value + (code - 48);
        divisor *= 10;
      }
    }
    numbers[k] = at > first ? (sign * value) / (divisor || 1) : NaN;
  }
  return numbers;
}

/** @param {Run} run @param {Thread} thread @param {Float64Array} numbers */
function addInterval(run, thread, numbers) {
  const i = run.count++;
  run.thread[i] = thread.number;
  run.phase[i] = numbers[0];
  run.item[i] = numbers[1];
  run.part[i] = numbers[2];
  run.start[i] = Number.isNaN(numbers[3]) ? (i ? run.end[i - 1] : 0) : numbers[3];
  run.end[i] = run.start[i] + numbers[4];
  run.bytes[i] = numbers[5] || 0;
  run.calls[i] = numbers[6];
  run.iteration[i] = run.iterations.length - 1;
  run.file[i] = run.phase[i] === REGION ? 0 : run.files.length - 1;
  (run.phase[i] === REGION ? thread.regions : thread.phases).push(i);
}

/** In UNIX milliseconds, or NaN. @param {any} job @returns {number} */
function startOf(job) {
  return Date.parse(job.started) || (job.summary_start ?? NaN);
}

/** The run's own start counts where it fits the rest: a node's clock may have been wrong. @param {Run} run */
function findExtent(run) {
  let first = Infinity,
    last = -Infinity;
  const meet = (/** @type {number} */ start, /** @type {number} */ end) => {
    if (start < first) first = start;
    if (end > last) last = end;
  };
  for (let i = 0; i < run.count; i++) meet(run.start[i], run.end[i]);
  for (const dump of run.dumps) meet(dump.start, dump.end);
  for (const call of run.open) if (call.since !== null) meet(call.since, call.since);
  const started = startOf(run.job) - run.origin;
  if (run.job.whole_run && (first > last || Math.abs(first - started) <= run.report.run_ms))
    meet(started, started + run.report.run_ms);
  [run.zero, run.last] = first > last ? [0, 0] : [first, last];
}

/** The item as findings and layers know it. @param {Run} run @param {number} i @returns {number} */
function foldedItem(run, i) {
  return run.folded.get(run.item[i]) ?? run.item[i];
}

/**
 * The first index below `count` for which `reached` holds, or `count`.
 * @param {number} count @param {(k: number) => boolean} reached @returns {number}
 */
function firstWhere(count, reached) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    if (reached(middle)) count = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {number} x @param {number} low @param {number} high @returns {number} */
function clamp(x, low, high) {
  return Math.min(Math.max(x, low), high);
}
