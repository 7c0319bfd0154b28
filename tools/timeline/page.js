// Puts the page together, and draws it again after each change.

const run = readRun(byId("data").textContent),
  leads = listLeads(run);
const view = makeView(run, makeLanes(run, leads), redraw),
  charts = makeCharts(view);
/** @type {Map<Element, (x: number, y: number) => string[]>} */
const tips = new Map();
let frame = 0;

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  const colours = palette();
  frame = 0;
  if (view.lanes.length) {
    layOut(view);
    byId("iteration").selectedIndex = view.dump + 1;
    drawAxis(view, byId("axis"), colours);
    drawLanes(view, byId("lanes"), colours);
  }
  for (const chart of charts) drawChart(view, chart, colours);
  showTip(tips);
}

byId("data").remove();
showJob(run);
showFindings(view, leads);
showStatus(run);
showStreams(view);
showTimes(run);
showLaneBar(view);

tips.set(byId("lanes"), (x, y) => {
  const spot = spotAt(view, x, y, 3);
  return spot ? describe(run, spot) : [];
});
for (const chart of charts) {
  tips.set(chart.canvas, (x) => chart.bursts[burstAt(run, chart, x, 6)]?.lines() ?? []);
  listenToChart(view, chart);
}
listenToKeys(view, charts);
listenToLanes(view, byId("lanes"));
listenToWheel(view, byId("lanes"));
listenForTips(() => showTip(tips));
byId("scroller").onscroll = onresize = matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
new ResizeObserver(redraw).observe(document.body);
draw();
