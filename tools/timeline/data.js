// The run: its intervals in typed arrays, sorted into lanes, and the report.
//
// views/timeline.awk writes these lines. Times are milliseconds since the origin.
//   L RANK THREAD    I ITERATION        hold for the intervals that follow
//   N ID [KIND,NAME] P ID NAME          name an item and a part, in JSON
//   PHASE ITEM PART START DURATION [BYTES [CALLS]]   an interval, or the sum of several. Phase 0 is a region,
//                                            and an empty start is the end of the interval before
//   O ORIGIN                            is followed by the report, in JSON

const PHASES = ["region", "open", "setup", "prepare", "flush", "other", "close", "read"];
const REGION_DEPTHS = 8;
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

function readRun(text) {
  const split = text.lastIndexOf("\nO "), reportAt = text.indexOf("\n", split + 1);
  let n = 0;
  for (let at = 0; at < split; at = text.indexOf("\n", at + 1)) n++;
  const run = {
    origin: Number(text.slice(split + 3, reportAt)), report: JSON.parse(text.slice(reportAt)),
    items: [], parts: [""], iterations: [""], count: 0, threads: new Map(), thread: null,
    start: new Float64Array(n), end: new Float64Array(n), bytes: new Float64Array(n),
    phase: new Uint8Array(n), item: new Int32Array(n), part: new Int32Array(n),
    iteration: new Int32Array(n), calls: new Uint32Array(n),
  };
  const numbers = new Float64Array(7);
  for (let at = 0, end; at < split; at = end + 1) {
    end = text.indexOf("\n", at);
    if (text[at] > "9") readName(run, text.slice(at, end));
    else if (end > at) addInterval(run, readNumbers(text, at, end, numbers));
  }
  run.lanes = [...run.threads.values()]
    .sort((a, b) => a.rank - b.rank || a.number - b.number)
    .flatMap((each) => lanesOf(run, each));
  return run;
}

function readName(run, line) {
  if (line[0] === "L") {
    const [, rank, number] = line.split(" ").map(Number);
    if (!run.threads.has(line)) run.threads.set(line, { rank, number, phases: [], regions: [] });
    run.thread = run.threads.get(line);
  } else if (line[0] === "I") {
    run.iterations.push(line.slice(2));
  } else {
    const at = line.indexOf(" ", 2);
    (line[0] === "N" ? run.items : run.parts)[line.slice(2, at)] = JSON.parse(line.slice(at));
  }
}

// Many times quicker than split() and Number(). A missing number is NaN.
function readNumbers(text, at, end, numbers) {
  for (let k = 0; k < numbers.length; k++, at++) {
    const first = at;
    let value = 0, divisor = 0, sign = 1;
    for (let code; at < end && (code = text.charCodeAt(at)) !== 32; at++) {
      if (code === 45) sign = -1;
      else if (code === 46) divisor = 1;
      else {
        value = 10 * value + (code - 48);
        divisor *= 10;
      }
    }
    numbers[k] = at > first ? sign * value / (divisor || 1) : NaN;
  }
  return numbers;
}

function addInterval(run, numbers) {
  const i = run.count++;
  run.phase[i] = numbers[0];
  run.item[i] = numbers[1];
  run.part[i] = numbers[2];
  run.start[i] = Number.isNaN(numbers[3]) ? (i ? run.end[i - 1] : 0) : numbers[3];
  run.end[i] = run.start[i] + numbers[4];
  run.bytes[i] = numbers[5];
  run.calls[i] = numbers[6];
  run.iteration[i] = run.iterations.length - 1;
  (run.phase[i] ? run.thread.phases : run.thread.regions).push(i);
}

// A thread has a lane for its phases, and one for each depth of its regions.
function lanesOf(run, thread) {
  const label = `rank ${thread.rank}` + (thread.number ? `, t${thread.number}` : "");
  const lanes = thread.phases.length ? [thread.phases.sort((a, b) => run.start[a] - run.start[b])] : [];
  const depths = [];
  for (const i of thread.regions.sort((a, b) => run.start[a] - run.start[b] || run.end[b] - run.end[a])) {
    const free = depths.find((lane) => run.end[lane[lane.length - 1]] <= run.start[i] + 1e-6);
    if (free) free.push(i);
    else if (depths.length < REGION_DEPTHS) depths.push([i]);
  }
  return [...lanes, ...depths].map((intervals, k) => ({
    rank: thread.rank, thread: thread.number, label: k ? "" : label, intervals,
    regions: k >= lanes.length,
  }));
}

// The first index below `count` for which `reached` holds, or `count`.
function firstWhere(count, reached) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    if (reached(middle)) count = middle;
    else low = middle + 1;
  }
  return low;
}

function figure(x) {
  return x >= 100 ? WHOLE.format(x) : String(Number(x.toPrecision(3)));
}

function duration(ms) {
  if (ms > 0 && ms < 0.1) return `${figure(ms * 1000)} \u00b5s`;
  if (ms < 999.5) return `${figure(ms)} ms`;
  return ms < 6e5 ? `${figure(ms / 1000)} s` : ms < 72e5 ? `${figure(ms / 6e4)} min` : `${figure(ms / 36e5)} h`;
}

function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 5);
  return `${figure(bytes / 1000 ** power)} ${["bytes", "kB", "MB", "GB", "TB", "PB"][power]}`;
}
