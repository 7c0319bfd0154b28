// From time to a place on the lanes' axis. Output is often a small part of a run, so the stretches in
// which no rank writes or reads can be shrunk; everywhere else a unit of the axis is a millisecond.
// Open calls may have lasted for days, so they reach into a tail that has no times.

/**
 * `from` and `to` have the places of the intervals, and `gaps` the pieces that are shrunk. The tail begins at `closed`.
 * @typedef {{gaps: {from: number, to: number, ms: number}[], closed: number, length: number, from: Float64Array,
 *   to: Float64Array, place: (time: number) => number, time: (place: number) => number}} Scale
 */

/** @param {Run} run @param {Lane[]} lanes @param {boolean} squeeze @returns {Scale} */
function makeScale(run, lanes, squeeze) {
  const phases = lanes.filter((lane) => lane.kind === "phases" && lane.intervals.length);
  const stretches = squeeze
    ? stretchesOf(
        run,
        (phases.length ? phases : lanes).map((lane) => lane.intervals),
        0,
      )
    : [];
  const busy = stretches.reduce((sum, each) => sum + each.ms, 0);
  const longestGap = busy ? (0.08 * busy) / stretches.length : Infinity;

  // The corners of a rising line.
  const times = [run.zero],
    places = [0];
  /** @type {Scale["gaps"]} */
  const gaps = [];
  const extend = (/** @type {number} */ time, /** @type {number} */ limit) => {
    const from = places[places.length - 1],
      length = time - times[times.length - 1];
    if (length > limit) gaps.push({ from, to: from + limit, ms: length });
    times.push(time);
    places.push(from + Math.min(length, limit));
  };
  for (const stretch of stretches) {
    extend(stretch.start, longestGap);
    extend(stretch.end, Infinity);
  }
  extend(run.last, longestGap);

  const closed = places[places.length - 1],
    place = (/** @type {number} */ time) => along(times, places, time);
  const tail = lanes.some((lane) => lane.open) ? Math.max((run.count ? 0.15 : 2) * closed, 1) : 0;
  return {
    gaps,
    closed,
    length: Math.max(closed + tail, 0.001),
    place,
    time: (at) => along(places, times, at),
    from: run.start.subarray(0, run.count).map(place),
    to: run.end.subarray(0, run.count).map(place),
  };
}

/** @param {number[]} xs @param {number[]} ys @param {number} x @returns {number} */
function along(xs, ys, x) {
  const k = firstWhere(xs.length, (i) => xs[i] > x);
  if (k === 0 || k === xs.length) return ys[k && k - 1] + x - xs[k && k - 1];
  return ys[k - 1] + ((x - xs[k - 1]) * (ys[k] - ys[k - 1])) / (xs[k] - xs[k - 1]);
}
