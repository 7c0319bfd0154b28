// What the lanes show at the moment, and the ways to move that.

/**
 * A spot is the k-th interval of a lane, or its open call after them.
 * @typedef {{lane: Lane, k: number}} Spot
 * @typedef {ReturnType<typeof makeView>} View
 */

/** @param {Run} run @param {Lane[]} lanes @param {() => void} changed */
function makeView(run, lanes, changed) {
  const scale = makeScale(run, lanes, true);
  return {
    run,
    lanes,
    scale,
    changed,
    from: 0,
    to: scale.length,
    /** The index of the chosen dump. */ dump: -1,
    /** @type {?Spot} */ chosen: null,
    /** @type {?Marks} */ marks: null,
    /** In pixels. `tops` has each lane's, and the end of the last; `zoom` is the user's factor on their height. */
    width: 0,
    gutter: 0,
    height: 0,
    scroll: 0,
    tops: [0],
    laneHeight: 0,
    zoom: 1,
  };
}

/**
 * Gives the lanes their heights, and the canvas its size. A culprit's lane always has room for words.
 * @param {View} view
 */
function layOut(view) {
  const room = Math.round(Math.max(0.6 * innerHeight, 200));
  const named = view.lanes.filter((lane) => lane.named).length;
  const usual = clamp(Math.floor((room - 26 * named) / Math.max(view.lanes.length - named, 1)), 6, 32);
  view.laneHeight = Math.round(clamp(usual * view.zoom, 3, 128));
  view.zoom = view.laneHeight / usual;
  view.tops = [0];
  view.lanes.forEach((lane, k) => view.tops.push(view.tops[k] + Math.max(view.laneHeight, lane.named ? 26 : 0)));
  const all = view.tops[view.lanes.length];
  view.height = Math.min(all, room);
  byId("spacer").style.height = `${all}px`;
  byId("scroller").style.height = byId("lanes").style.height = `${view.height}px`;
  view.width = byId("lanes").clientWidth;
  view.scroll = byId("scroller").scrollTop;
  const longest = view.lanes.reduce((most, lane) => Math.max(most, lane.label.length), 0);
  view.gutter = Math.round(Math.min(7.2 * longest + 16, 0.27 * view.width));
}

/** @param {View} view @param {number} place @returns {number} */
function pixelOf(view, place) {
  return view.gutter + ((place - view.from) / (view.to - view.from)) * (view.width - view.gutter);
}

/** @param {View} view @param {number} pixel @returns {number} */
function placeOf(view, pixel) {
  return view.from + ((pixel - view.gutter) / (view.width - view.gutter)) * (view.to - view.from);
}

/** @param {Lane} lane @returns {number} */
function spotCount(lane) {
  return lane.intervals.length + (lane.open ? 1 : 0);
}

/** The places at which a spot begins and ends. @param {View} view @param {Spot} spot @returns {number[]} */
function placesOf({ run, scale }, { lane, k }) {
  const i = lane.intervals[k];
  return i === undefined ? [scale.place(openSince(run, lane)), scale.length] : [scale.from[i], scale.to[i]];
}

/**
 * The lane's spot that is nearest to a place, with how far `away` it is.
 * @param {View} view @param {Lane} lane @param {number} place
 */
function nearestSpot(view, lane, place) {
  const next = firstWhere(spotCount(lane), (k) => placesOf(view, { lane, k })[1] > place);
  const spots = [next, next - 1]
    .filter((k) => k >= 0 && k < spotCount(lane))
    .map((k) => {
      const [from, to] = placesOf(view, { lane, k });
      return { lane, k, away: Math.max(from - place, place - to, 0) };
    });
  return spots.sort((a, b) => a.away - b.away)[0] ?? { lane, k: 0, away: 0 };
}

/**
 * The spot within `slack` pixels of a point of the canvas.
 * @param {View} view @param {number} x @param {number} y @param {number} slack @returns {?Spot}
 */
function spotAt(view, x, y, slack) {
  const lane = view.lanes[firstWhere(view.tops.length, (k) => view.tops[k] > y + view.scroll) - 1];
  if (!lane || x < view.gutter) return null;
  const spot = nearestSpot(view, lane, placeOf(view, x));
  return spot.away <= placeOf(view, x + slack) - placeOf(view, x) ? spot : null;
}

/** @param {View} view @param {number} from @param {number} to @param {number} [dump] */
function show(view, from, to, dump = -1) {
  const length = clamp(to - from, 1e-4, view.scale.length);
  view.from = clamp(from, 0, view.scale.length - length);
  view.to = view.from + length;
  view.dump = dump;
  view.changed();
}

/** @param {View} view @param {number[]} places @param {number} [dump] */
function fit(view, [from, to], dump) {
  const margin = 0.03 * (to - from) || 1;
  show(view, from - margin, to + margin, dump);
}

/** @param {View} view @param {number} factor @param {number} [centre] */
function zoom(view, factor, centre = (view.from + view.to) / 2) {
  factor = Math.max(factor, 1e-4 / (view.to - view.from));
  show(view, centre - (centre - view.from) * factor, centre + (view.to - centre) * factor);
}

/** @param {View} view @param {number} share of what is in view */
function pan(view, share) {
  const by = share * (view.to - view.from);
  show(view, view.from + by, view.to + by);
}

/** @param {View} view @param {boolean} squeeze */
function setSqueeze(view, squeeze) {
  const [start, end] = [view.from, view.to].map(view.scale.time),
    atEnd = view.to >= view.scale.length;
  byId("squeeze").checked = squeeze;
  view.scale = makeScale(view.run, view.lanes, squeeze);
  show(view, view.scale.place(start), atEnd ? view.scale.length : view.scale.place(end), view.dump);
}

/** @param {View} view @param {number} factor */
function resizeLanes(view, factor) {
  const middle = (view.scroll + view.height / 2) / view.tops[view.lanes.length];
  view.zoom *= factor;
  layOut(view);
  byId("scroller").scrollTop = middle * view.tops[view.lanes.length] - view.height / 2;
  const lane = view.chosen?.lane ?? view.marks?.lanes[0];
  if (lane) revealLane(view, lane);
  view.changed();
}

/** @param {View} view @param {Lane} lane */
function revealLane(view, lane) {
  const k = view.lanes.indexOf(lane),
    scroller = byId("scroller"),
    margin = view.height / 5;
  scroller.scrollTop = clamp(scroller.scrollTop, view.tops[k + 1] - view.height + margin, view.tops[k] - margin);
}

/**
 * The places of a time, with some of the tail if a job hangs there.
 * @param {View} view @param {Span} span @param {boolean} hung @returns {number[]}
 */
function placesOfSpan({ scale }, span, hung) {
  const from = scale.place(span.start);
  return [from, hung ? scale.closed + Math.max(0.7 * (scale.closed - from), 1) : scale.place(span.end)];
}

/** @param {View} view @param {number} k */
function goToDump(view, k) {
  const { dumps } = view.run,
    dump = dumps[k];
  if (!dump) return;
  const hung = k === dumps.length - 1 && dump.state === "unfinished" && view.scale.length > view.scale.closed;
  fit(view, placesOfSpan(view, dump, hung), k);
}

/** @param {View} view @param {number} by */
function stepDump(view, by) {
  const { dumps } = view.run,
    middle = view.scale.time((view.from + view.to) / 2);
  const after =
    view.from === 0 && view.to === view.scale.length ? 0 : firstWhere(dumps.length, (k) => dumps[k].start > middle);
  goToDump(view, view.dump >= 0 ? view.dump + by : by > 0 ? after : Math.max(after - 1, 0));
}
