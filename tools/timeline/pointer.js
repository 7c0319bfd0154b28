// What the mouse and fingers do. A finger that moves up or down is left to the browser, which scrolls.

/** How many pixels a pointer may be off, or move during a click. @param {PointerEvent} event @returns {number} */
function slackOf(event) {
  return event.pointerType === "touch" ? 12 : 3;
}

/** @param {View} view @param {HTMLCanvasElement} canvas */
function listenToLanes(view, canvas) {
  /** @type {Map<number, PointerEvent>} */
  const down = new Map();
  let moved = 0;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    moved = down.size ? Infinity : 0;
    down.set(event.pointerId, event);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const before = down.get(event.pointerId),
      other = [...down.values()].find((each) => each.pointerId !== event.pointerId);
    if (!before) return;
    down.set(event.pointerId, event);
    moved += Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
    if (other) {
      const apart = (/** @type {PointerEvent} */ one) =>
        Math.max(Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY), 20);
      zoom(view, apart(before) / apart(event), placeOf(view, other.clientX - canvas.getBoundingClientRect().left));
    } else if (moved > slackOf(event)) {
      pan(view, (before.clientX - event.clientX) / (view.width - view.gutter));
      if (event.pointerType === "mouse") byId("scroller").scrollTop += before.clientY - event.clientY;
    }
  };
  canvas.onpointercancel = (event) => down.delete(event.pointerId);
  canvas.onpointerup = (event) => {
    if (!down.delete(event.pointerId) || moved > slackOf(event)) return;
    choose(view, spotAt(view, event.offsetX, event.offsetY, slackOf(event)));
    if (event.pointerType === "touch") byId("details").scrollIntoView({ block: "nearest" });
  };
  // Or the browser would take two fingers that drift for a scroll, and end the pinch.
  canvas.addEventListener(
    "touchmove",
    (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(),
    { passive: false },
  );
  canvas.ondblclick = (event) => {
    const spot = spotAt(view, event.offsetX, event.offsetY, 3);
    if (spot) fit(view, placesOf(view, spot));
  };
}

/**
 * The wheel scrolls as usual over the ranks' names, where there is nothing to zoom out of, and once it has begun to.
 * @param {View} view @param {HTMLCanvasElement} canvas
 */
function listenToWheel(view, canvas) {
  let scrolled = -Infinity;
  addEventListener(
    "wheel",
    (event) => {
      if (!event.defaultPrevented) scrolled = event.timeStamp;
    },
    { passive: true },
  );
  canvas.addEventListener(
    "wheel",
    (event) => {
      const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY),
        pixels = event.deltaMode ? 30 : 1;
      const outermost = !sideways && !event.ctrlKey && event.deltaY > 0 && view.to - view.from >= view.scale.length;
      if (event.offsetX < view.gutter || outermost || event.timeStamp - scrolled < 300) return;
      event.preventDefault();
      if (sideways) pan(view, (event.deltaX * pixels) / view.width);
      else zoom(view, Math.exp((event.deltaY * pixels) / 400), placeOf(view, event.offsetX));
    },
    { passive: false },
  );
}

/** @param {View} view @param {Chart} chart */
function listenToChart(view, chart) {
  chart.canvas.onpointerup = (event) => {
    if (event.button) return;
    chooseBurst(view, chart, burstAt(view.run, chart, event.offsetX, 2 * slackOf(event)));
    if (event.pointerType === "touch" || chart.chosen < 0 || !view.lanes.length) return;
    tellDump(view);
    goToLanes();
  };
}

/** @param {() => void} update makes the tooltip anew */
function listenForTips(update) {
  const moveMouse = (/** @type {number} */ x, /** @type {number} */ y) => {
    Object.assign(mouse, { x, y });
    update();
  };
  document.onpointermove = document.onpointerup = (event) =>
    event.pointerType === "touch" || event.buttons ? moveMouse(-1, -1) : moveMouse(event.clientX, event.clientY);
  document.documentElement.onpointerleave = document.onkeydown = onblur = () => moveMouse(-1, -1);
  document.onscroll = update;
}
