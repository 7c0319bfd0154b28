// Makes the page's elements. Whatever comes from a run goes in as text, never as markup.

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/** @param {Element} parent @param {string} tag @param {string} [text] @param {string} [style] @returns {HTMLElement} */
function element(parent, tag, text = "", style = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (style) child.className = style;
  return child;
}

/** @param {Element} parent @param {string} text @param {() => void} action @returns {HTMLElement} */
function link(parent, text, action) {
  const button = element(parent, "button", text, "link");
  button.onclick = action;
  return button;
}

/**
 * Adds a text, shortened if need be, with a button for all of it.
 * @param {Element} parent @param {string} text @param {number} limit
 */
function longText(parent, text, limit) {
  const short = shorten(text, limit),
    span = element(parent, "span", short);
  if (short === text) return;
  span.title = text;
  const button = link(parent, "more", () => {
    const all = span.textContent === short;
    span.textContent = all ? text : short;
    button.textContent = all ? "less" : "more";
    button.setAttribute("aria-expanded", String(all));
  });
  button.classList.add("more");
  button.setAttribute("aria-expanded", "false");
}

/** @param {Element} parent @param {string} colour the name of a variable in style.css */
function swatch(parent, colour) {
  element(parent, "span", "", "swatch").style.backgroundColor = `var(--${colour})`;
}

/**
 * Adds the first few rows, and a button for the next ones.
 * @template Row
 * @param {Element} parent @param {Row[]} rows @param {number} few @param {(row: Row) => void} add
 */
function fewOf(parent, rows, few, add) {
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    rows.slice(shown, end).forEach(add);
    shown = end;
    button.textContent = `and ${WHOLE.format(rows.length - shown)} more`;
    button.hidden = shown >= rows.length;
  };
  const button = link(parent, "", () => showUpTo(shown + 200));
  showUpTo(rows.length > few + 1 ? few : few + 1);
}
