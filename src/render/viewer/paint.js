// Draws a scene into the picture's own groups, in the same structure as the file has.
import { pathTo } from './calls.js';
import { colorOf, isDarkColor } from './colors.js';
import { part, svgElement } from './dom.js';
import { paintRuler } from './ruler.js';
import { FINEST_DETAIL } from './scene.js';
import { formatWeight, labelFor, nameOf, tooltipOf } from './words.js';

/** @import { Box, Scene } from './scene.js' */
/** @import { Viewer } from './viewer.js' */

const NARROWEST_ELEMENT = { usually: 3, inCrowd: 20 };
const CROWD = 4000;

/** @param {number} pixels */
function tenths(pixels) {
  return Math.round(pixels * 10) / 10;
}

/**
 * @param {Viewer} viewer
 * @param {Box} box
 */
function labelOf(viewer, { node, width, height }) {
  const { settings, view } = viewer;
  if (settings.classic ? !node : height < settings.fontSize) return '';
  const label = labelFor(settings, nameOf(viewer, node), width);
  return node || settings.comparison !== 'none'
    ? label
    : `${label} · ${formatWeight(settings, view.calls.total[0])}`;
}

/**
 * @param {Viewer} viewer
 * @param {Box} box
 */
function makeFrame(viewer, box) {
  const { settings, source, view } = viewer;
  const template = source.templates.get(view.calls.name[box.node]);
  const frame = template ? /** @type {Element} */ (template.cloneNode(false)) : svgElement('g');
  const [x, label] = [tenths(box.x), labelOf(viewer, box)];
  const text = svgElement(
    'text',
    label ? { x: x + 3, y: tenths(box.y + box.height / 2 + settings.labelDrop) } : {},
    label,
  );
  frame.append(
    svgElement('title', {}, tooltipOf(viewer, box.node)),
    svgElement('rect', {
      x,
      y: box.y,
      width: tenths(box.x + box.width - x),
      height: box.height,
      rx: 2,
    }),
    text,
  );
  return frame;
}

/**
 * Most frames are too small to have a label. As elements they would make a redraw several times
 * as slow, so they share one path for each colour.
 * @param {Viewer} viewer
 * @param {Box} box
 */
function isElement({ scene, settings, source, view }, { node, width, isFlat }) {
  const isCrowded = (scene?.boxes.length ?? 0) > CROWD;
  const isSmall = isFlat || width < NARROWEST_ELEMENT[isCrowded ? 'inCrowd' : 'usually'];
  return !isSmall || settings.classic || source.templates.has(view.calls.name[node]);
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function smallFrames(viewer, { boxes }) {
  /** @type {Map<string, Box[]>} */
  const byColor = new Map();
  for (const box of boxes.filter((each) => !isElement(viewer, each))) {
    const fill = colorOf(viewer, box.node);
    if (!byColor.get(fill)?.push(box)) byColor.set(fill, [box]);
  }
  return [...byColor].map(([fill, alike]) => pathOf(alike, (box) => box.width, { fill }));
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function paintFrames(viewer, scene) {
  const callers = new Set(
    viewer.state.zoom ? [0, ...pathTo(viewer.view.calls, viewer.state.zoom).slice(0, -1)] : [],
  );
  const frames = document.createDocumentFragment();
  viewer.nodeOfFrame = new Map();
  for (const box of scene.boxes.filter((each) => isElement(viewer, each))) {
    const frame = frames.appendChild(makeFrame(viewer, box));
    if (callers.has(box.node)) frame.classList.add('rk-caller');
    viewer.nodeOfFrame.set(frame, box.node);
  }
  part('frames').replaceChildren(frames);
}

/**
 * The right-hand part of each box, as one path.
 * @param {Box[]} boxes
 * @param {(box: Box) => number} widthOf
 * @param {Record<string, string | number>} attributes
 */
function pathOf(boxes, widthOf, attributes) {
  let d = '';
  for (const box of boxes) {
    const width = Math.round(widthOf(box) * 100) / 100;
    if (width > 0) d += `M${tenths(box.x + box.width)} ${box.y}h${-width}v${box.height}h${width}z`;
  }
  return svgElement('path', { ...attributes, d });
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function paintMarks({ matches, settings, view }, { boxes, slivers }) {
  const { total, baseline, guessed, weak } = view.calls;
  /** @type {(values: Float64Array) => (box: Box) => number} */
  const shareOf = (values) => (box) =>
    (box.width * values[box.node]) / (total[box.node] + baseline[box.node]);
  // Nothing is drawn above the finest slivers, so they stand for their callees too.
  /** @param {Box} box */
  const hasMatch = ({ node, width }) =>
    Boolean(
      width < FINEST_DETAIL ? matches?.atOrBelow[node] : matches?.ofName[view.calls.name[node]],
    );
  part('guesses').replaceChildren(
    pathOf(boxes, shareOf(weak), { fill: '#fff', opacity: 0.35 }),
    pathOf(boxes, shareOf(guessed), { fill: 'url(#hatch)' }),
  );
  part('silhouette').replaceChildren(
    pathOf(slivers, (box) => box.width, { class: 'rk-sliver' }),
    pathOf(slivers, (box) => Number(hasMatch(box)), {
      fill: settings.searchColor,
    }),
  );
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
export function paintScene(viewer, scene) {
  paintFrames(viewer, scene);
  paintColors(viewer, scene);
  paintRuler(viewer, scene);
}

/**
 * All that a search changes.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
export function paintColors(viewer, scene) {
  for (const [{ children }, node] of viewer.nodeOfFrame) {
    const fill = colorOf(viewer, node);
    if (children[1].getAttribute('fill') === fill) continue;
    children[1].setAttribute('fill', fill);
    children[2].classList.toggle('rk-light', !viewer.settings.classic && isDarkColor(fill));
  }
  paintMarks(viewer, scene);
  part('silhouette').append(...smallFrames(viewer, scene));
}
