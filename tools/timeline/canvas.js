// What the canvases share: their colours, text that fits, and ticks.

const FONT = "12px system-ui, sans-serif";
const STEPS = [
  ...[1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100, SECOND].flatMap((power) => [power, 2 * power, 5 * power]),
  ...[10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((n) => n * DAY),
];

/** @typedef {CanvasRenderingContext2D} Context @typedef {(name: string) => string} Colours */

/** The variables of style.css, as they are now. @returns {Colours} */
function palette() {
  const style = getComputedStyle(document.documentElement),
    known = new Map();
  return (name) => known.get(name) ?? known.set(name, style.getPropertyValue(`--${name}`).trim()).get(name);
}

/** @param {HTMLCanvasElement} canvas @returns {Context} */
function cleanContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((x) => Math.round(x * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const g = /** @type {Context} */ (canvas.getContext("2d"));
  g.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  g.clearRect(0, 0, canvas.clientWidth + 1, canvas.clientHeight + 1);
  g.font = FONT;
  g.textBaseline = "middle";
  return g;
}

/**
 * Writes the first of the texts that fits, and returns where it ends.
 * @param {Context} g @param {string[]} texts @param {number} left @param {number} right @param {number} y @returns {number}
 */
function label(g, texts, left, right, y) {
  const text = texts.find((each) => g.measureText(each).width <= right - left - 8) ?? "";
  g.fillText(text, left + 4, y);
  return left + 4 + g.measureText(text).width;
}

/**
 * Ticks at round times. Each has a step of its own, since the axis may be shrunk here and not there.
 * @param {Context} g @param {{left: number, right: number, y: number}} box
 * @param {(x: number) => number} timeAt @param {(time: number) => number} pixelAt
 */
function drawTicks(g, { left, right, y }, timeAt, pixelAt) {
  const slot = clamp((right - left) / 5, 56, 100);
  for (let x = left; x < right;) {
    const from = Math.max(timeAt(x), 0),
      tickOf = (/** @type {number} */ step) => Math.ceil(from / step - 1e-6) * step;
    const wanted = firstWhere(STEPS.length - 1, (k) => STEPS[k] >= timeAt(x + slot) - from);
    const time = tickOf(
      STEPS.slice(0, wanted + 1).findLast((step) => pixelAt(tickOf(step)) <= x + 2.5 * slot) ?? STEPS[0],
    );
    const at = Math.max(Math.round(pixelAt(time)), x);
    if (at + g.measureText(clock(time)).width + 4 > right) break;
    g.fillRect(at, y - 7, 1, 13);
    x = Math.max(at + 0.8 * slot, label(g, [clock(time)], at, right + 6, y) + 10);
  }
}
