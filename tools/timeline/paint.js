// Paints the phases of the lanes, pixel by pixel, so that each has the share of the pixels that it has of the time.
//
// A column of a lane is stacked from what its intervals cover of it, and what rounding takes from a phase is
// owed to it in the next column. The rest of a column that has any interval is tinted, or a short one would vanish.

/** @typedef {{lane: Lane, top: number, height: number}} Row a lane in view, in the pixels of the page */

/** A colour such as "#2f7fc1" as the word that it is in an image. @param {string} colour @returns {number} */
function pixelWord(colour) {
  const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(new Uint8Array([...bytes, 255]).buffer)[0];
}

/** @param {Context} g @param {View} view @param {Row[]} rows @param {Colours} colours */
function paintPhases(g, view, rows, colours) {
  const left = Math.round(view.gutter * devicePixelRatio),
    width = g.canvas.width - left,
    { height } = g.canvas;
  if (width <= 0 || !height) return;
  const image = g.createImageData(width, height),
    pixels = new Uint32Array(image.data.buffer);
  const words = PHASES.map(colours).map(pixelWord),
    tint = pixelWord(colours("tint"));
  const cover = new Float64Array((width + 1) * PHASES.length),
    counts = new Int32Array(PHASES.length);
  for (const row of rows) {
    const top = Math.round(row.top * devicePixelRatio),
      bottom = Math.round((row.top + row.height) * devicePixelRatio);
    const owed = new Float64Array(PHASES.length);
    pixels.fill(pixelWord(colours("track")), clamp(top, 0, height) * width, clamp(bottom, 0, height) * width);
    addCover(view, row.lane, width, cover.fill(0));
    for (let x = 0; x < width; x++) {
      if (!shareColumn(cover, x * PHASES.length, bottom - top, owed, counts)) continue;
      // An index outside the image is ignored.
      let at = (bottom - 1) * width + x;
      for (let phase = 0; phase < PHASES.length; phase++)
        for (let n = counts[phase]; n > 0; n--, at -= width) pixels[at] = words[phase];
      for (; at >= top * width; at -= width) pixels[at] = tint;
    }
  }
  g.putImageData(image, left, 0);
}

/**
 * Adds up how much of each column each phase covers.
 * @param {View} view @param {Lane} lane @param {number} width @param {Float64Array} cover
 */
function addCover({ run, scale, from, to }, { intervals }, width, cover) {
  const perPlace = width / (to - from);
  for (let k = firstWhere(intervals.length, (j) => scale.to[intervals[j]] >= from); k < intervals.length; k++) {
    const i = intervals[k];
    if (scale.from[i] > to) break;
    let left = Math.max((scale.from[i] - from) * perPlace, 0),
      right = Math.min((scale.to[i] - from) * perPlace, width);
    // A wide interval can afford straight edges.
    if (right - left >= 10) [left, right] = [Math.round(left), Math.round(right)];
    for (let x = Math.floor(left); x <= right; x++)
      cover[x * PHASES.length + run.phase[i]] += Math.min(right, x + 1) - Math.max(left, x) + 1e-9;
  }
}

/**
 * Fills counts[] with each phase's pixels in the column at `at`. Returns false if it has no interval.
 * @param {Float64Array} cover @param {number} at @param {number} height @param {Float64Array} owed @param {Int32Array} counts
 * @returns {boolean}
 */
function shareColumn(cover, at, height, owed, counts) {
  let covered = 0,
    due = 0;
  for (let phase = 0; phase < PHASES.length; phase++) {
    counts[phase] = 0;
    if (!cover[at + phase]) continue;
    covered += cover[at + phase];
    due += owed[phase] += cover[at + phase] * height;
  }
  if (!covered) return false;
  for (let left = covered > 0.999 ? height : Math.min(Math.round(due), height); left > 0;) {
    let most = -1,
      rivals = -1;
    for (let phase = 0; phase < PHASES.length; phase++) {
      if (!cover[at + phase]) continue;
      rivals++;
      if (most < 0 || owed[phase] > owed[most]) most = phase;
    }
    const given = rivals ? 1 : left;
    counts[most] += given;
    owed[most] -= given;
    left -= given;
  }
  return true;
}
