// What the three views share: their size in the window, and keeping the current state in sight.

/**
 * @typedef {"fit" | "medium" | "full"} Zoom
 * @typedef {{zoom: Zoom, choose(entry: number): void}} ViewOptions
 * @typedef {object} Moment What a view draws.
 * @property {number} step
 * @property {number} shown The entry whose path is drawn.
 * @property {number} taken
 * @property {number} rival
 * @typedef {object} View
 * @property {(moment: Moment) => void} draw
 * @property {string} remark
 * @property {string[]} keys The items of the legend that are its own.
 * @property {boolean} isReadableIfFitted If not, it begins at the medium zoom.
 */

export const LEAST_READABLE_SCALE = 0.5;

/** The scale at which so much just fits. @param {HTMLElement} container @param {number} width @param {number} height */
export function fittingScale(container, width, height) {
  return Math.max(0.001, Math.min((container.offsetWidth - 4) / width, (container.offsetHeight - 4) / height));
}

/** Scrolls only if the point is near an edge or beyond it. @param {HTMLElement} container @param {number} x @param {number} y */
export function keepInSight(container, x, y) {
  const isCentral = (/** @type {number} */ part) => part > 0.2 && part < 0.75;
  if (!isCentral((x - container.scrollLeft) / container.clientWidth)) container.scrollLeft = x - container.clientWidth / 2;
  if (!isCentral((y - container.scrollTop) / container.clientHeight)) container.scrollTop = y - container.clientHeight / 2;
}
