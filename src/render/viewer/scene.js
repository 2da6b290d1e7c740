// Which nodes are visible, and where: src/layout/placing.c for any part of the tree.
import { findBands } from './bands.js';
import { pathTo } from './calls.js';
import { guessesAbove } from './guesses.js';
import { drawnLanes } from './lanes.js';
import { flattenRows, fullRowsAllowed, newRow, rateRows, squeezeRows } from './rows.js';
import { chooseRuler } from './ruler.js';
import { MEASURES } from './settings.js';
import { childrenOf, isInside } from './view.js';

/** @import { Band } from './bands.js' */
/** @import { Strip } from './lanes.js' */
/** @import { Row } from './rows.js' */
/** @import { Ruler } from './ruler.js' */
/** @import { State } from './state.js' */
/** @import { View } from './view.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Box
 * @property {number} node
 * @property {Box | null} parent
 * @property {Box | null} widest Of its children.
 * @property {number} lane
 * @property {number} level Its row within its lane: its depth, less what bands have saved.
 * @property {number} x
 * @property {number} width
 * @property {number} series The pixels that it spans with those that only pauses part it from.
 * @property {number} y
 * @property {number} height
 * @property {boolean} isFlat
 * @property {Set<number> | null} narrowLanes In a chart, those where it has callees without boxes.
 * @property {Band | null} band
 * @property {boolean} isInBand One of its callers stands for it.
 * @property {Box | null} neighbour A call of the same function that ends where this one starts.
 * @property {boolean} isSecond It has the darker shade that tells it from that call.
 */

/**
 * @typedef {object} Scene
 * @property {number} from Along the axis,
 * @property {number} to as is this.
 * @property {number} pixels For each unit of the axis.
 * @property {number} width In pixels.
 * @property {number} bottom Where the rows end.
 * @property {Box[]} boxes Each after its parent, and without those inside bands.
 * @property {Set<number>} inBands
 * @property {Map<number, Band>} bands
 * @property {Row[][]} rows For each lane that is drawn.
 * @property {number[] | null} laneHeights Set in a chart whose lanes keep their heights.
 * @property {Strip[]} strips
 * @property {Ruler | null} ruler
 * @property {ReturnType<typeof guessesAbove>} guessesAbove
 */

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
 * Whether any of a node lies within the zoom.
 * @param {Viewer} viewer
 * @param {number} node
 */
export function isInRange(viewer, node) {
  const { state, view } = viewer;
  if (!view.isChart)
    return (
      node === state.zoom || isInside(view, node, state.zoom) || isInside(view, state.zoom, node)
    );
  const [from, to] = visibleRange(viewer);
  return (
    view.geometry.start[node] < to && view.geometry.start[node] + view.geometry.width[node] > from
  );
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
 * @param {number} node
 * @param {Box | null} parent
 * @param {{lane: number, x: number, width: number}} place
 * @returns {Box}
 */
function newBox(node, parent, { lane, x, width }) {
  const level = parent ? parent.level + 1 : 0;
  const marks = {
    narrowLanes: null,
    band: null,
    isInBand: false,
    neighbour: null,
    isSecond: false,
  };
  return {
    node,
    parent,
    widest: null,
    lane,
    level,
    x,
    width,
    series: width,
    y: 0,
    height: 0,
    isFlat: false,
    ...marks,
  };
}

/**
 * How many pixels of a node lie within a range.
 * @param {View} view
 * @param {{from: number, to: number, pixels: number}} range
 * @param {number} node
 */
export function pixelsOf({ geometry: { start, width } }, { from, to, pixels }, node) {
  const cut = Math.max(from - start[node], 0) + Math.max(start[node] + width[node] - to, 0);
  return (width[node] - cut) * pixels;
}

/**
 * @param {View} view
 * @param {number} first
 * @param {number} second
 * @returns {number} Along the axis.
 */
function gapBetween({ geometry: { start, width } }, first, second) {
  const ahead = start[second] - start[first];
  return Math.max(ahead - width[first], -ahead - width[second]);
}

/**
 * Whether two frames of a sampled chart, one after the other in a row, may well be one call.
 * @param {Viewer} viewer
 * @param {number} pixels For each unit of the axis.
 * @param {number} first
 * @param {number} second
 */
export function arePartedByPause({ settings, view }, pixels, first, second) {
  const { name, parent } = view.calls;
  return (
    view.isChart &&
    settings.axis.isSampled &&
    name[first] === name[second] &&
    name[parent[first]] === name[parent[second]] &&
    (parent[first] !== parent[second] || !parent[first]) &&
    gapBetween(view, first, second) * pixels < MEASURES.PAUSE_WIDTH
  );
}

/**
 * A call that pauses have cut into slivers gets a tag, so it needs its row as much as a wide box.
 * @param {Viewer} viewer
 * @param {Box[]} boxes
 * @param {number} pixels
 */
function measureSeries(viewer, boxes, pixels) {
  /** @type {Box[][]} */
  const latest = [];
  for (const box of boxes.slice(1)) {
    const last = (latest[box.lane] ??= [])[box.level];
    if (last && arePartedByPause(viewer, pixels, last.node, box.node))
      box.series += last.series + gapBetween(viewer.view, last.node, box.node) * pixels;
    latest[box.lane][box.level] = box;
  }
}

/**
 * Walks down from the root, as far as nodes are in range and wide enough.
 * @param {Viewer} viewer
 * @param {{from: number, to: number, pixels: number}} range
 * @param {number[]} lanes
 */
function findBoxes(viewer, range, lanes) {
  const { settings, view } = viewer;
  const { childStarts, children, geometry } = view;
  const { from, to, pixels } = range;
  const isDrawn = new Set(lanes);
  const showsNarrow = view.isChart && settings.design.standsAlone;
  const boxes = [newBox(0, null, { lane: 0, x: MEASURES.MARGIN, width: (to - from) * pixels })];
  for (const box of boxes) {
    for (let i = childStarts[box.node]; i < childStarts[box.node + 1]; i++) {
      const node = children[i];
      const width = pixelsOf(view, range, node);
      if (width <= 1e-6 || !isDrawn.has(geometry.lane[node])) continue;
      if (width < settings.minWidth * (1 - 1e-12)) {
        if (showsNarrow) (box.narrowLanes ??= new Set()).add(geometry.lane[node]);
        continue;
      }
      const x = MEASURES.MARGIN + Math.max(geometry.start[node] - from, 0) * pixels;
      const child = newBox(node, box, { lane: geometry.lane[node], x, width });
      if (width > (box.widest?.width ?? 0)) box.widest = child;
      boxes.push(child);
    }
  }
  if (view.isChart) measureSeries(viewer, boxes, pixels);
  return boxes;
}

/**
 * Shortens the rows of a picture that is not zoomed, as the file has them.
 * @param {Viewer} viewer
 * @param {Box[]} boxes
 * @param {number} laneCount
 */
function rowsOfWhole({ settings, view }, boxes, laneCount) {
  const isDeep = boxes[boxes.length - 1].level > MEASURES.BANDS_BEYOND_DEPTH;
  if (isDeep && !view.isChart) findBands(boxes, view.calls.name);
  const rows = rateRows(boxes, settings);
  flattenRows(rows.flat(), fullRowsAllowed(settings, laneCount), MEASURES.FLAT_BUDGET);
  return rows;
}

/** @param {Row[]} rows */
const heightOfRows = (rows) => rows.reduce((sum, { height }) => sum + height, 0);

/**
 * The rows of a chart whose lanes keep their heights. A lane has the room that it has in the file,
 * and its share of any that is left over, for the calls that only a zoom reveals.
 * @param {Viewer} viewer
 * @param {Scene} scene
 * @param {number[]} lanes
 */
function fitRowsToLanes(viewer, scene, lanes) {
  const { settings, state, view } = viewer;
  const isWhole = !state.zoom && !state.range;
  const range = {
    from: 0,
    to: view.fullWidth,
    pixels: (scene.width - 2 * MEASURES.MARGIN) / view.fullWidth,
  };
  const counted = Math.min(lanes.length, MEASURES.MOST_LANES);
  const whole = rowsOfWhole(
    viewer,
    isWhole ? scene.boxes : findBoxes(viewer, range, lanes),
    counted,
  );
  const shown = rateRows(scene.boxes, settings);
  const share = Math.max(Math.floor(fullRowsAllowed(settings, counted) / counted), 1);
  scene.laneHeights = [];
  for (const lane of lanes) {
    const { depth } = view.lanes[lane];
    const isOpen = !settings.flattensRows || state.openLanes.includes(lane);
    const room = (isOpen ? depth : Math.min(depth, share)) * settings.frameHeight;
    const height = (scene.laneHeights[lane] = Math.max(heightOfRows(whole[lane] ?? []), room));
    const keepsRows = isWhole && (shown[lane]?.length ?? 0) * settings.frameHeight > height;
    const rows = (scene.rows[lane] = (keepsRows ? whole : shown)[lane] ?? []);
    if (!keepsRows) squeezeRows(rows, height, settings);
    for (
      let left = height - heightOfRows(rows);
      left >= settings.frameHeight;
      left -= settings.frameHeight
    )
      rows.push(newRow(rows.length + 1, settings));
  }
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 * @param {number[]} lanes
 */
function chooseRows(viewer, scene, lanes) {
  const { settings, state, view } = viewer;
  const flattens = settings.flattensRows && !state.openLanes.length;
  if (settings.design.standsAlone && view.lanes.length) {
    fitRowsToLanes(viewer, scene, lanes);
  } else if (flattens && settings.design.standsAlone && !state.zoom) {
    scene.rows = rowsOfWhole(viewer, scene.boxes, 1);
  } else {
    scene.rows = rateRows(scene.boxes, settings);
    if (flattens) flattenRows(scene.rows.flat(), Infinity, Infinity);
  }
}

/**
 * Lays the rows one beyond the other, lane after lane. Returns the root's.
 * @param {Viewer} viewer
 * @param {Scene} scene
 * @param {number[]} lanes
 */
function stackRows({ settings, state, view }, scene, lanes) {
  const { frameHeight, top } = settings;
  const isNamed = scene.laneHeights && (lanes.length > 1 || view.lanes[lanes[0]]?.name);
  const heights = lanes.map(
    (lane) => scene.laneHeights?.[lane] ?? heightOfRows(scene.rows[lane] ?? []),
  );
  const size = heights.reduce(
    (sum, height) => sum + height + (isNamed ? frameHeight : 0),
    frameHeight,
  );
  scene.bottom = Math.max(top + size, settings.fillsWindow ? 0 : settings.bottom);
  let edge = 0;
  /** @param {Row} row */
  const place = (row) => {
    const height = row.height - (row.isFlat ? 0 : MEASURES.ROW_GAP);
    row.y = state.icicle ? top + edge : scene.bottom - edge - height;
    edge += row.height;
    return Object.assign(row, { height });
  };
  const root = place(newRow(0, settings));
  lanes.forEach((lane, i) => {
    const rows = scene.rows[lane] ?? [];
    if (isNamed) {
      const { y, height } = place(newRow(0, settings));
      const name = view.lanes[lane].name || `lane ${lane + 1}`;
      const flatRows = rows.filter((row) => row.isFlat).length;
      scene.strips.push({ lane, name, y, height, laneHeight: heights[i], flatRows });
    }
    const end = edge + heights[i];
    rows.forEach(place);
    edge = end;
  });
  return root;
}

/**
 * Neighbouring calls of a function would fuse into one bar, so every second one is darker.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function findNeighbours({ settings, view }, { boxes, pixels, rows }) {
  const { splitCall } = view.geometry;
  const gap = settings.axis.isSampled ? MEASURES.SAMPLED_NEIGHBOUR_GAP : MEASURES.NEIGHBOUR_GAP;
  /** @type {Map<Row, Box>} */
  const latest = new Map();
  for (const box of boxes.slice(1)) {
    const last = latest.get(rows[box.lane][box.level - 1]);
    latest.set(rows[box.lane][box.level - 1], box);
    if (!last || view.calls.name[last.node] !== view.calls.name[box.node]) continue;
    const between = gapBetween(view, last.node, box.node) * pixels;
    const isOneCall = splitCall[box.node] && splitCall[box.node] === splitCall[last.node];
    if (between < gap && !isOneCall) [box.neighbour, box.isSecond] = [last, !last.isSecond];
  }
}

/**
 * @param {Viewer} viewer
 * @param {number} width
 */
export function buildScene(viewer, width) {
  const { settings, state, view } = viewer;
  const [from, to] = visibleRange(viewer);
  const range = { from, to, pixels: (width - 2 * MEASURES.MARGIN) / (to - from) };
  const lanes = drawnLanes(viewer);
  /** @type {Scene} */
  const scene = {
    ...range,
    width,
    bottom: 0,
    boxes: findBoxes(viewer, range, lanes),
    inBands: new Set(),
    bands: new Map(),
    rows: [],
    laneHeights: null,
    strips: [],
    ruler: view.isChart && settings.axis.hasRuler ? chooseRuler(settings.axis, range.pixels) : null,
    guessesAbove: guessesAbove(view, state.zoom),
  };
  chooseRows(viewer, scene, lanes);
  const root = stackRows(viewer, scene, lanes);
  for (const box of scene.boxes) {
    const { y, height, isFlat } = box.node ? scene.rows[box.lane][box.level - 1] : root;
    Object.assign(box, { y, height, isFlat });
    if (box.band) scene.bands.set(box.node, box.band);
    if (box.isInBand) scene.inBands.add(box.node);
  }
  scene.boxes = scene.boxes.filter((box) => !box.isInBand);
  if (view.isChart && settings.design.standsAlone) findNeighbours(viewer, scene);
  return scene;
}
