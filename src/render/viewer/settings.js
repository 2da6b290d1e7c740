// What the file says about how it was drawn.

/**
 * Lengths are pixels. src/layout/viewer_data.c writes these.
 * @typedef {object} Settings
 * @property {boolean} classic Look like flamegraph.pl, at a fixed size.
 * @property {boolean} icicle
 * @property {number} width
 * @property {number} top Where the rows begin,
 * @property {number} bottom and end.
 * @property {number} footer
 * @property {boolean} flattensRows
 * @property {number} frameHeight
 * @property {number} fontSize
 * @property {number} fontWidth
 * @property {number} labelDrop
 * @property {number} minWidth
 * @property {boolean} truncateRight
 * @property {string} unit
 * @property {string} nameType
 * @property {number} scale Weights are in units of 10^-scale.
 * @property {number} factor
 * @property {number} total
 * @property {boolean} chart
 * @property {boolean} byWeight
 * @property {'none' | 'shares' | 'weights' | 'classic'} comparison
 * @property {boolean} ownChange
 * @property {boolean} negate
 * @property {boolean} dark
 * @property {string} searchColor
 * @property {string[]} widthColors
 */

/** @returns {Settings} */
export function readSettings() {
  return JSON.parse(document.getElementById('rekindle-view')?.textContent ?? '');
}
