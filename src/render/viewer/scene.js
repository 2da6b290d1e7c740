// Which nodes are visible, and where: src/layout/geometry.c for any stretch of the tree.
import { pathTo } from './calls.js';
import { MARGIN } from './dom.js';
import { childrenOf } from './view.js';

/** @import { State } from './state.js' */
/** @import { View } from './view.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Box
 * @property {number} node
 * @property {number} depth
 * @property {number} x
 * @property {number} width
 * @property {number} y
 * @property {number} height
 * @property {boolean} isFlat
 */

/**
 * @typedef {object} Scene
 * @property {number} from In the units of the weights,
 * @property {number} to as is this.
 * @property {number} width In pixels.
 * @property {number} bottom Where the rows end.
 * @property {Box[]} boxes
 * @property {Box[]} slivers Too narrow to be frames.
 */

export const FINEST_DETAIL = 0.25;
const FLAT = { beyondDepth: 24, readableWidth: 50, height: 3 };

/**
 * @param {Viewer} viewer
 * @returns {number[]} From and to.
 */
export function visibleRange({ state, view }) {
  if (state.range && view.isChart) return state.range;
  const start = view.geometry.start[state.zoom];
  return state.zoom ? [start, start + view.geometry.width[state.zoom]] : [0, view.fullWidth];
}

/**
 * The zoom that shows in a new view what the viewer shows now. A node's number means nothing in
 * another tree, so a graph goes by the names on its path, and a chart by its times.
 * @param {View} view
 * @param {State} state That of the new view.
 * @param {Viewer} viewer
 */
export function samePlaceIn(view, state, viewer) {
  const old = viewer.state;
  const isSameFocus = state.focus === old.focus && state.showsCallers === old.showsCallers;
  if (!isSameFocus || !(old.zoom || old.range)) return { zoom: 0, range: null };
  if (view.isChart) return { zoom: 0, range: visibleRange(viewer) };
  const { calls } = viewer.view;
  let zoom = 0;
  for (const node of pathTo(calls, old.zoom))
    zoom =
      childrenOf(view, zoom).find((child) => view.calls.name[child] === calls.name[node]) ?? zoom;
  return { zoom, range: null };
}

/**
 * Walks down from the root, as far as nodes are in range and can be seen.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function findVisible({ settings, view }, scene) {
  const { childStarts, children, geometry } = view;
  const { from, to } = scene;
  const pixels = (scene.width - 2 * MARGIN) / (to - from);
  const least = Math.min(settings.minWidth, FINEST_DETAIL);
  const pending = [
    {
      node: 0,
      depth: 0,
      x: MARGIN,
      width: scene.width - 2 * MARGIN,
      y: 0,
      height: 0,
      isFlat: false,
    },
  ];
  for (const box of pending) {
    (box.width >= settings.minWidth ? scene.boxes : scene.slivers).push(box);
    let sliver = null;
    for (let i = childStarts[box.node]; box.width >= least && i < childStarts[box.node + 1]; i++) {
      const node = children[i];
      const left = Math.max(geometry.start[node], from);
      const width = (Math.min(geometry.start[node] + geometry.width[node], to) - left) * pixels;
      const x = MARGIN + (left - from) * pixels;
      if (width <= 1e-6) continue;
      // Countless tiny siblings become one sliver for every half pixel.
      if (width < least && sliver && Math.abs(x - sliver.x) < 0.5) {
        sliver.width = Math.min(sliver.width + width, 0.99 * least);
        continue;
      }
      const child = { node, depth: box.depth + 1, x, width, y: 0, height: 0, isFlat: false };
      sliver = width < least ? child : null;
      pending.push(child);
    }
  }
}

/**
 * Gives each box its row, with lanes one beyond the other, and drops slivers that have none.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function stackRows({ settings, state, view }, scene) {
  /** @type {number[][]} The height of each row, by lane and depth. */
  const heights = [];
  for (const { node, depth, width } of scene.boxes) {
    const rows = (heights[depth ? view.geometry.lane[node] + 1 : 0] ??= []);
    const isFlat = settings.flattensRows && depth > FLAT.beyondDepth && width < FLAT.readableWidth;
    rows[depth] = Math.max(rows[depth] ?? 0, isFlat ? FLAT.height : settings.frameHeight);
  }
  let size = 0;
  const edges = heights.map((rows) => rows.map((height) => (size += height) - height));
  scene.bottom = settings.classic
    ? Math.max(settings.bottom, settings.top + size)
    : settings.top + size;
  /** @param {Box} box */
  const place = (box) => {
    const lane = box.depth ? view.geometry.lane[box.node] + 1 : 0;
    const [edge, height] = [edges[lane]?.[box.depth], heights[lane]?.[box.depth]];
    box.isFlat = height < settings.frameHeight;
    box.height = height - (box.isFlat ? 0 : 1);
    box.y = state.icicle ? settings.top + edge : scene.bottom - edge - box.height;
    return height > 0;
  };
  scene.boxes.forEach(place);
  scene.slivers = settings.classic ? [] : scene.slivers.filter(place);
}

/**
 * @param {Viewer} viewer
 * @param {number} width
 */
export function buildScene(viewer, width) {
  const [from, to] = visibleRange(viewer);
  /** @type {Scene} */
  const scene = { from, to, width, bottom: 0, boxes: [], slivers: [] };
  findVisible(viewer, scene);
  stackRows(viewer, scene);
  return scene;
}
