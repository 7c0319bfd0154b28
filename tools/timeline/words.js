// Figures, names and lists of ranks as text. Figures look as they do in the report.

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SECOND = 1000,
  MINUTE = 60 * SECOND,
  HOUR = 60 * MINUTE,
  DAY = 24 * HOUR;

/** @param {number} x @returns {string} */
function figure(x) {
  if (x >= 99.95 || Math.abs(x - Math.round(x)) < 1e-7) return WHOLE.format(x);
  return x.toFixed(x >= 9.995 ? 1 : x >= 0.0995 ? 2 : 3);
}

/** @param {number} ms @returns {string} */
function duration(ms) {
  if (ms > 0 && ms < 0.1) return `${figure(ms * 1000)} \u00b5s`;
  if (ms < 999.5) return `${figure(ms)} ms`;
  if (ms < 10 * MINUTE) return `${figure(ms / SECOND)} s`;
  if (ms < 2 * HOUR) return `${figure(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${figure(ms / HOUR)} h` : `${figure(ms / DAY)} days`;
}

/** A time since the start, such as "1 h 30 min". @param {number} ms @returns {string} */
function clock(ms) {
  ms = Math.round(ms * 1e6) / 1e6;
  if (ms < SECOND) return ms > 0 ? `${ms} ms` : "0";
  const counts = [
    Math.floor(ms / DAY),
    Math.floor((ms % DAY) / HOUR),
    Math.floor((ms % HOUR) / MINUTE),
    Number(((ms % MINUTE) / SECOND).toFixed(9)),
  ];
  return counts
    .map((count, k) => count && `${count} ${["d", "h", "min", "s"][k]}`)
    .filter(Boolean)
    .join(" ");
}

/** @param {number} unixMs @returns {string} */
function calendar(unixMs) {
  return new Date(unixMs).toJSON()?.replace("T", " ").replace("Z", " UTC") ?? "";
}

/** @param {number} bytes @returns {string} */
function size(bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  const power = Math.min(Math.floor(Math.log10(bytes * 1.0005) / 3), 5);
  return `${figure(bytes / 1000 ** power)} ${["", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** @param {number} part @param {number} whole @returns {string} */
function percent(part, whole) {
  return `${whole ? Math.round((100 * part) / whole) : 0}%`;
}

/** @param {number} count @param {string} noun @returns {string} */
function counted(count, noun) {
  return `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Cuts out the middle, since paths differ at either end.
 * @param {string} text @param {number} limit @returns {string}
 */
function shorten(text, limit) {
  const letters = text.length > limit ? [...text] : [];
  if (letters.length <= limit) return text;
  const head = Math.floor(limit / 3);
  return `${letters.slice(0, head).join("")}\u2026${letters.slice(letters.length - (limit - head - 1)).join("")}`;
}

/** Turns "posix write" into "POSIX write". @param {string} layer @returns {string} */
function layerTitle(layer) {
  return layer
    .replace(/^(hdf5|adios2|posix|mpi-io|mpi)\b/, (api) => api.toUpperCase())
    .replace(/^netcdf/, "netCDF")
    .replace(/^pnetcdf/, "PnetCDF");
}

/** "0-2,7" is [[0, 2], [7, 7]]. @param {?string} list @returns {number[][]} */
function rangesOf(list) {
  return (list?.split(",") ?? []).map((range) => `${range}-${range}`.split("-", 2).map(Number));
}

/** @param {string} list @returns {string} */
function ranksText(list) {
  return `rank${/[-,]/.test(list) ? "s" : ""} ${list}`;
}

/** @param {string} text @returns {string} */
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
