// Looks at the timeline's canvases for page.py: their pixels, and the words that are written on them.

/** Visits the pixels of the lanes that have exactly a colour of style.css. */
function eachPixel(colour, visit) {
  const canvas = byId("lanes"),
    { width, height } = canvas,
    word = pixelWord(palette()(colour));
  new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer).forEach((pixel, at) => {
    if (pixel === word) visit((at % width) / devicePixelRatio, Math.floor(at / width) / devicePixelRatio);
  });
}

function pixelCount(colour) {
  let count = 0;
  eachPixel(colour, () => count++);
  return count;
}

/** What a frame writes on a canvas, with the height of each text. */
function wordsOn(canvas) {
  const g = canvas.getContext("2d"),
    words = [];
  g.fillText = (text, x, y, most) => {
    if (text) words.push({ text, x, y });
    CanvasRenderingContext2D.prototype.fillText.call(g, text, x, y, most);
  };
  draw();
  delete g.fillText;
  return words;
}

function textsOn(selector) {
  return wordsOn(document.querySelector(selector)).map((word) => word.text);
}

/** The labels that lie on the colour of outlines and on the screen, and the middles of the outlines. */
function outlined() {
  const labels = wordsOn(byId("lanes")).filter((word) => word.x > 0 && word.x < view.gutter),
    box = byId("lanes").getBoundingClientRect();
  const rows = new Map();
  eachPixel("accent", (x, y) => rows.set(y, (rows.get(y) ?? new Set()).add(Math.floor(x))));
  const boxes = [];
  for (const y of [...rows.keys()].filter((each) => !rows.has(each - 1 / devicePixelRatio)))
    for (let x = Math.ceil(view.gutter), inner = rows.get(y + 1); x < view.width - 1; x++) {
      const left = x;
      while (inner?.has(x)) x++;
      if (x > left) boxes.push([box.x + (left + x) / 2, box.y + y + 6]);
    }
  const seen = labels.filter(({ y }) => rows.has(Math.round(y)) && box.y + y > 0 && box.y + y < innerHeight);
  return { labels: seen.map((word) => word.text), boxes };
}

/** The point of the screen at which a lane has a time. */
function pointAt(lane, time) {
  const box = byId("lanes").getBoundingClientRect();
  return [box.x + pixelOf(view, view.scale.place(run.zero + time)), box.y + view.tops[lane] - view.scroll + 2];
}

function shownTimes() {
  return [view.from, view.to].map((place) => view.scale.time(place) - run.zero);
}

/** Goes down the lanes by the keys, and returns the details of each one's last interval. */
function lastOfEachLane() {
  const press = (key) => byId("lanes").dispatchEvent(new KeyboardEvent("keydown", { key }));
  return view.lanes.map(() => {
    press("ArrowDown");
    press("End");
    return [...byId("details").children].map((line) => line.textContent);
  });
}

/** The elements that reach beyond the screen, or could be scrolled sideways. */
function tooWide() {
  const { clientWidth } = document.documentElement;
  return [...document.querySelectorAll("html, body *")]
    .filter(
      (each) =>
        each.getBoundingClientRect().right > clientWidth + 0.5 ||
        (each.clientWidth && each.scrollWidth > each.clientWidth + 1 && each.tagName !== "SELECT"),
    )
    .map((each) => each.id || each.tagName);
}
