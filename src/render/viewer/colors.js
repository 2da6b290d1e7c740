// The colours of frames, chosen as src/layout/colors.c chooses them.
import { changeOf } from './view.js';

/** @import { Viewer } from './viewer.js' */

const CHANGE_COLORS = { neutral: [230, 228, 224], more: [242, 90, 72], less: [74, 148, 240] };

/**
 * @param {Viewer} viewer
 * @param {number} node
 */
function colorOfChange({ settings, view }, node) {
  const change = changeOf(view, node, settings.ownChange) * (settings.negate ? -1 : 1);
  const strength = Math.sqrt(Math.min(Math.abs(change) / (view.largestChange || 1), 1));
  const end = change > 0 ? CHANGE_COLORS.more : CHANGE_COLORS.less;
  return `rgb(${CHANGE_COLORS.neutral.map((level, i) => Math.round(level + (end[i] - level) * strength)).join()})`;
}

/** @param {string} color As "rgb(r,g,b)". */
function levelsOf(color) {
  return color.slice(4, -1).split(',').map(Number);
}

/**
 * A name's own colour is that of its narrowest frames. The file has the shades of one ramp only,
 * and the others deepen by as much.
 * @param {Viewer} viewer
 * @param {number} node
 */
function colorOfWidth({ settings: { widthColors }, source, view }, node) {
  const share = Math.min(view.geometry.width[node] / view.fullWidth, 1);
  const narrow = levelsOf(widthColors[0]);
  const wide = levelsOf(widthColors[Math.round(Math.sqrt(share) * (widthColors.length - 1))]);
  const own = levelsOf(source.colors[view.calls.name[node]]);
  return `rgb(${own.map((level, i) => Math.min(Math.max(level + wide[i] - narrow[i], 0), 255)).join()})`;
}

/**
 * @param {Viewer} viewer
 * @param {number} node
 */
export function colorOf(viewer, node) {
  const { matches, settings, source, view } = viewer;
  const name = view.calls.name[node];
  if (node && matches?.ofName[name]) return settings.searchColor;
  const drawn = view.calls.elements?.[node].children[1].getAttribute('fill');
  if (drawn) return drawn;
  const text = source.names[name];
  if (text === '-' || text === '--') return source.colors[name];
  if (settings.comparison !== 'none') return colorOfChange(viewer, node);
  const goesByWidth =
    settings.widthColors.length && source.isWhole && node && text !== '[truncated]';
  return goesByWidth ? colorOfWidth(viewer, node) : source.colors[name];
}

/**
 * Whether white reads better on it than black.
 * @param {string} color As "rgb(r,g,b)".
 */
export function isDarkColor(color) {
  const [red, green, blue] = levelsOf(color);
  return 0.2126 * red ** 2 + 0.7152 * green ** 2 + 0.0722 * blue ** 2 < 0.21 * 255 ** 2;
}
