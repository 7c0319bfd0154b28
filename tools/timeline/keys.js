// What the keys and the buttons do. page.html lists the keys.

/** @typedef {Record<string, () => void>} Keys */

/** @param {EventTarget} target @param {Keys} keys */
function bindKeys(target, keys) {
  target.addEventListener("keydown", (each) => {
    const event = /** @type {KeyboardEvent} */ (each);
    const action = keys[(event.shiftKey && event.key.startsWith("Arrow") ? "Shift " : "") + event.key];
    const plain = event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey);
    if (!action || !plain || event.defaultPrevented || event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    action();
  });
}

/** @param {View} view */
function clearMarks(view) {
  view.marks = null;
  byId("lead").replaceChildren();
  choose(view, null);
}

/** @param {View} view */
function tellDump(view) {
  if (view.dump < 0) return;
  choose(view, null);
  showDetails(byId("details"), describeDump(view.run, view.run.dumps[view.dump]));
}

/** Chooses a spot, and brings it into view. @param {View} view @param {Spot} spot */
function moveTo(view, spot) {
  const [from, to] = placesOf(view, spot),
    length = view.to - view.from;
  if (spotCount(spot.lane) && (to <= view.from || from >= view.to)) show(view, from - length / 2, from + length / 2);
  revealLane(view, spot.lane);
  choose(view, spot);
  byId("details").scrollIntoView({ block: "nearest" });
}

/** Where the keys begin: at what a finding has led to, or else at the top left. @param {View} view @returns {Spot} */
function firstSpot(view) {
  const { marks, scale } = view;
  const middle = marks?.span ? scale.place((marks.span.start + marks.span.end) / 2) : view.from;
  return nearestSpot(view, marks?.lane ?? rowsInView(view)[0].lane, marks?.open ? scale.length : middle);
}

/** The keys of the lanes while they have the focus. @param {View} view @returns {Keys} */
function laneKeys(view) {
  // Going up and down keeps to one place, and does not drift with the intervals' lengths.
  let column = { spot: view.chosen, place: 0 };
  const along = (/** @type {number} */ by) => () => {
    if (!view.chosen && Number.isFinite(by)) return moveTo(view, firstSpot(view));
    const { lane, k } = view.chosen ?? firstSpot(view);
    return moveTo(view, { lane, k: clamp(k + by, 0, Math.max(spotCount(lane) - 1, 0)) });
  };
  const across = (/** @type {number} */ by) => () => {
    if (!view.chosen) return moveTo(view, firstSpot(view));
    const [from, to] = placesOf(view, view.chosen).map((place) => clamp(place, view.from, view.to));
    const place = column.spot === view.chosen ? column.place : (from + to) / 2;
    const spot = nearestSpot(
      view,
      view.lanes[clamp(view.lanes.indexOf(view.chosen.lane) + by, 0, view.lanes.length - 1)],
      place,
    );
    column = { spot, place };
    return moveTo(view, spot);
  };
  return {
    ArrowLeft: along(-1),
    ArrowRight: along(1),
    Home: along(-Infinity),
    End: along(Infinity),
    ArrowUp: across(-1),
    ArrowDown: across(1),
    PageUp: across(-10),
    PageDown: across(10),
    Enter: () => view.chosen && fit(view, placesOf(view, view.chosen)),
  };
}

/** @param {View} view @param {Chart} chart @returns {Keys} */
function chartKeys(view, chart) {
  const go = (/** @type {number} */ by) => () =>
    chooseBurst(view, chart, clamp(chart.chosen + by, 0, chart.bursts.length - 1));
  return {
    ArrowLeft: go(-1),
    ArrowRight: go(1),
    Home: go(-Infinity),
    End: go(Infinity),
    Enter: () => view.lanes.length && goToLanes(),
  };
}

/** @param {View} view @param {Chart[]} charts */
function listenToKeys(view, charts) {
  for (const chart of charts) bindKeys(chart.canvas, chartKeys(view, chart));
  if (!view.lanes.length) return;
  const centre = () =>
    view.chosen
      ? clamp(
          sumOf(placesOf(view, view.chosen), (place) => place / 2),
          view.from,
          view.to,
        )
      : undefined;
  const step = (/** @type {number} */ by) => () => {
    stepDump(view, by);
    tellDump(view);
  };
  /** @type {Keys} */
  const keys = {
    "+": () => zoom(view, 0.5, centre()),
    "=": () => zoom(view, 0.5, centre()),
    "-": () => zoom(view, 2, centre()),
    ArrowLeft: () => pan(view, -0.2),
    ArrowRight: () => pan(view, 0.2),
    "Shift ArrowLeft": () => pan(view, -0.2),
    "Shift ArrowRight": () => pan(view, 0.2),
    n: step(1),
    p: step(-1),
    t: () => resizeLanes(view, 1.5),
    s: () => resizeLanes(view, 1 / 1.5),
    Escape: () => clearMarks(view),
    0: () => {
      clearMarks(view);
      show(view, 0, view.scale.length);
    },
    "?": () => {
      byId("keys").open = !byId("keys").open;
      byId("keys").scrollIntoView({ block: "nearest" });
    },
  };
  bindKeys(byId("lanes"), laneKeys(view));
  bindKeys(document, keys);
  for (const [id, key] of Object.entries({
    in: "+",
    out: "-",
    next: "n",
    previous: "p",
    all: "0",
    taller: "t",
    shorter: "s",
  }))
    byId(id).onclick = keys[key];
  byId("iteration").onchange = () => {
    goToDump(view, Number(byId("iteration").value));
    tellDump(view);
  };
  byId("squeeze").onchange = () => setSqueeze(view, byId("squeeze").checked);
}
