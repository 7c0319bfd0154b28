// Draws the lanes' axis, and what lies on the painted phases: words, open calls, gaps, outlines and labels.

/** @param {View} view @param {number} place @returns {number} */
function clipped(view, place) {
  return clamp(pixelOf(view, place), view.gutter, view.width);
}

/** @param {View} view @param {HTMLCanvasElement} canvas @param {Colours} colours */
function drawAxis(view, canvas, colours) {
  const g = cleanContext(canvas),
    { run, scale } = view;
  const end = scale.length > scale.closed ? clipped(view, scale.closed) : view.width;
  g.fillStyle = colours("faint");
  drawTicks(
    g,
    { left: view.gutter, right: end, y: 10 },
    (x) => scale.time(placeOf(view, x)) - run.zero,
    (time) => pixelOf(view, scale.place(run.zero + time)),
  );
  let reached = 0;
  for (const dump of run.dumps) {
    const left = clipped(view, scale.place(dump.start)),
      right = clipped(view, scale.place(dump.end));
    if (right - left < 3 || right <= reached) continue;
    reached = right;
    g.clearRect(left - 1, 20, 1, 17);
    g.fillStyle = colours("line");
    g.fillRect(left, 20, right - left, 17);
    g.fillStyle = colours("ink");
    if (right - left > 14) label(g, [dumpTitle(run, dump), dump.iteration ?? ""], left, right, 29);
  }
  g.fillStyle = colours("ink");
  g.font = `bold ${FONT}`;
  label(g, ["still open \u2192", "open"], end, view.width + 8, 29);
}

/**
 * A culprit's lane fills its room only while it is outlined, or its phases would have more than their share.
 * @param {View} view @returns {Row[]}
 */
function rowsInView({ lanes, tops, scroll, height, laneHeight, marks }) {
  const rows = [];
  for (
    let k = firstWhere(lanes.length, (j) => tops[j + 1] > scroll);
    k < lanes.length && tops[k] < scroll + height;
    k++
  ) {
    const room = tops[k + 1] - tops[k],
      all = marks?.lanes.includes(lanes[k]) || !lanes[k].intervals.length ? room : laneHeight;
    rows.push({ lane: lanes[k], top: tops[k] - scroll + ((room - all) >> 1), height: all - (all > 14 ? 3 : 1) });
  }
  return rows;
}

/** @param {View} view @param {HTMLCanvasElement} canvas @param {Colours} colours */
function drawLanes(view, canvas, colours) {
  const g = cleanContext(canvas),
    rows = rowsInView(view);
  paintPhases(g, view, rows, colours);
  drawGaps(g, view, colours);
  for (const row of rows) {
    drawWideIntervals(g, view, row, colours);
    drawAbsence(g, view, row, colours);
    if (row.lane.open) drawOpenCall(g, view, row, row.lane.open, colours);
  }
  for (const row of rows) drawOutlines(g, view, row, colours);
  drawLabels(g, view, rows, colours);
}

/**
 * Gives them words, and parts neighbours of one colour.
 * @param {Context} g @param {View} view @param {Row} row @param {Colours} colours
 */
function drawWideIntervals(g, view, row, colours) {
  let before = { phase: -1, right: 0 };
  forWide(view, row.lane, 24, (k, left, right) => {
    const phase = view.run.phase[row.lane.intervals[k]];
    g.fillStyle = colours("panel");
    if (phase === before.phase && left < before.right + 1) g.fillRect(Math.round(left), row.top, 1, row.height);
    before = { phase, right };
    if (row.height >= 13) drawWords(g, view.run, row, k, left, right, colours);
  });
}

/**
 * Visits the lane's intervals that have at least so many pixels in view.
 * @param {View} view @param {Lane} lane @param {number} pixels
 * @param {(k: number, left: number, right: number) => void} visit
 */
function forWide(view, { intervals }, pixels, visit) {
  const { from, to } = view.scale,
    least = placeOf(view, view.gutter + pixels) - view.from;
  for (let k = firstWhere(intervals.length, (j) => to[intervals[j]] >= view.from); k < intervals.length; k++) {
    const i = intervals[k];
    if (from[i] > view.to) break;
    if (Math.min(to[i], view.to) - Math.max(from[i], view.from) >= least)
      visit(k, clipped(view, from[i]), clipped(view, to[i]));
  }
}

/**
 * @param {Context} g @param {Run} run @param {Row} row @param {number} k @param {number} left @param {number} right
 * @param {Colours} colours
 */
function drawWords(g, run, { lane, top, height }, k, left, right, colours) {
  const i = lane.intervals[k],
    phase = PHASES[run.phase[i]];
  const name = shorten(run.items[run.item[i]][1], 40),
    what = phase === "region" ? name : `${name} ${phase}`.trim();
  g.fillStyle = colours(phase === "flush" || phase === "close" ? "on-dark" : "on-light");
  // Words take pixels from their phase, so they get at most two thirds of its width.
  label(
    g,
    [`${what}, ${duration(run.end[i] - run.start[i])}`, what, name, shorten(name, 12)],
    left + 2,
    left + 10 + (right - left) / 1.5,
    top + height / 2,
  );
}

/**
 * Says why a lane is empty, or the part of it that a finding leads to.
 * @param {Context} g @param {View} view @param {Row} row @param {Colours} colours
 */
function drawAbsence(g, view, { lane, top, height }, colours) {
  const span = view.marks?.lane === lane && view.marks.span?.k === -1 ? view.marks.span : null;
  if (height < 13 || (lane.intervals.length && !span)) return;
  const [left, right] = (
    span
      ? [span.start, span.end].map(view.scale.place)
      : [view.from, lane.open ? view.scale.place(openSince(view.run, lane)) : view.to]
  ).map((place) => clipped(view, place));
  const why = lane.intervals.length ? pauseText(view.run) : emptyText(view.run, lane);
  const more =
    span && (lane.intervals.length ? `, ${duration(span.end - span.start)}` : "; the others waited for it here");
  g.fillStyle = colours(span ? "ink" : "faint");
  label(g, [why + (more ?? ""), why], left + 4, right, top + height / 2);
}

/** @param {Context} g @param {View} view @param {Row} row @param {OpenCall} call @param {Colours} colours */
function drawOpenCall(g, view, { lane, top, height }, call, colours) {
  const left = clipped(view, view.scale.place(openSince(view.run, lane))),
    colour = colours(PHASES.includes(call.phase) ? call.phase : "tint");
  if (left >= view.width) return;
  g.save();
  g.beginPath();
  g.rect(left, top, view.width - left, height);
  g.clip();
  g.fillStyle = g.strokeStyle = colour;
  g.globalAlpha = 0.25;
  g.fill();
  g.globalAlpha = 0.8;
  g.lineWidth = 2.5;
  g.beginPath();
  for (let x = left - 8 - height - ((left + top) % 8); x < view.width; x += 8) {
    g.moveTo(x, top + height + 2);
    g.lineTo(x + height + 4, top - 2);
  }
  g.stroke();
  g.restore();
  const where = `${lane.kind === "untraced" ? "no trace; " : ""}${call.text}`;
  const text = [where + openTime(call), where, where.split(",")[0], call.text.split(/,| of /)[0]].find(
    (each) => g.measureText(each).width < view.width - left - 20,
  );
  if (!text || height < 16) return;
  g.fillStyle = colours("panel");
  g.fillRect(left + 6, top + height / 2 - 8, g.measureText(text).width + 8, 16);
  g.fillStyle = colours("ink");
  g.fillText(text, left + 10, top + height / 2);
}

/** @param {Context} g @param {View} view @param {Colours} colours */
function drawGaps(g, view, colours) {
  const { gaps } = view.scale,
    { height } = view;
  for (let k = firstWhere(gaps.length, (j) => gaps[j].to > view.from); gaps[k]?.from < view.to; k++) {
    const left = clipped(view, gaps[k].from),
      right = clipped(view, gaps[k].to);
    if (right - left < 8) continue;
    const text = duration(gaps[k].ms),
      room = right - left >= 14 && height > 60 ? g.measureText(text).width / 2 + 5 : 0;
    g.save();
    g.strokeStyle = g.fillStyle = colours("faint");
    g.lineWidth = 1;
    g.textAlign = "center";
    g.setLineDash([2, 3]);
    g.translate(Math.round((left + right) / 2) + 0.5, height / 2);
    g.rotate(-Math.PI / 2);
    if (room) g.fillText(text, 0, 0);
    g.beginPath();
    for (const side of [-1, 1]) {
      g.moveTo(side * room, 0);
      g.lineTo(side * Math.max(height / 2, room), 0);
    }
    g.stroke();
    g.restore();
  }
}

/** @param {Context} g @param {View} view @param {Row} row @param {Colours} colours */
function drawOutlines(g, view, { lane, top, height }, colours) {
  const outline = (/** @type {number[]} */ [from, to], /** @type {string} */ colour) => {
    if (to < view.from || from > view.to) return;
    const left = Math.min(Math.round(clipped(view, from)), view.width - 6),
      width = Math.max(Math.round(clipped(view, to)) - left, 6);
    const line = height < 10 ? 1 : height < 20 ? 2 : 3;
    g.strokeStyle = colours("panel");
    g.lineWidth = 1;
    if (line > 1 && width > 12)
      g.strokeRect(left + line + 0.5, top + line + 0.5, width - 2 * line - 1, height - 2 * line - 1);
    g.strokeStyle = colours(colour);
    g.lineWidth = line;
    g.strokeRect(left + line / 2, top + line / 2, width - line, height - line);
  };
  const { marks, chosen } = view;
  if (marks && (marks.lanes.includes(lane) || !marks.lanes.length)) {
    forWide(view, lane, 4, (k) => marks.about(lane.intervals[k]) && outline(placesOf(view, { lane, k }), "accent"));
    if (marks.open && lane.open) outline(placesOf(view, { lane, k: lane.intervals.length }), "accent");
    if (marks.span && marks.lane === lane) outline([marks.span.start, marks.span.end].map(view.scale.place), "accent");
  }
  if (marks?.lanes.includes(lane)) {
    g.strokeStyle = colours("accent");
    g.lineWidth = 1;
    g.strokeRect(0.5, top + 0.5, view.width - 1, height - 1);
  }
  if (chosen?.lane === lane) outline(spotCount(lane) ? placesOf(view, chosen) : [view.from, view.to], "ink");
}

/**
 * Where lanes are too thin for all labels, culprits and the chosen lane get theirs first.
 * @param {Context} g @param {View} view @param {Row[]} rows @param {Colours} colours
 */
function drawLabels(g, view, rows, colours) {
  const marked = (/** @type {Row} */ row) => view.marks?.lanes.includes(row.lane);
  const first = rows.filter((row) => row.lane.named || row.lane === view.chosen?.lane || marked(row));
  /** @type {{y: number, reach: number}[]} */
  const taken = [];
  for (const row of [...first, ...rows]) {
    const y = Math.max(row.top + row.height / 2, Math.min(row.top + 6, 6)),
      bold = first.includes(row);
    if (!row.lane.label || (!bold && y > view.height - 5) || taken.some((other) => Math.abs(other.y - y) < other.reach))
      continue;
    taken.push({ y, reach: Math.max(14, row.height / 2 + 7) });
    g.font = bold ? `bold ${FONT}` : FONT;
    g.fillStyle = colours("accent");
    if (marked(row)) g.fillRect(0, row.top, view.gutter - 3, row.height);
    g.fillStyle = colours(
      marked(row) ? "panel" : bold || (row.lane.label !== "regions" && row.lane.kind !== "untraced") ? "ink" : "faint",
    );
    const brief = row.lane.label.replace(/^ranks? /, "").replace(/thread(s| )/, "t");
    label(g, [row.lane.label, brief, shorten(brief, 8)], 0, view.gutter + 2, y);
  }
}
