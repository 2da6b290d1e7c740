// The tree that the state asks for, with every node in its place.
import { newGeometry } from './calls.js';
import { calleesOf, callersOf, hideInPlace, mergeByName } from './reshape.js';

/** @import { Calls, Geometry } from './calls.js' */
/** @import { Settings } from './settings.js' */
/** @import { Source } from './source.js' */
/** @import { State } from './state.js' */

/**
 * @typedef {object} View
 * @property {Calls} calls
 * @property {Geometry} geometry
 * @property {Int32Array} childStarts A node's children run from its start to the next node's.
 * @property {Int32Array} children From the left, lane by lane.
 * @property {boolean} isChart
 * @property {number} fullWidth
 * @property {number} whole The weight that is 100%,
 * @property {number} wholeBefore and the baseline that is.
 * @property {number} baselineFactor Makes a baseline comparable with a weight.
 * @property {number} largestChange
 */

/**
 * @param {Source} source
 * @param {string[]} wanted
 */
function flagNames(source, wanted) {
  return Uint8Array.from(source.names, (name, index) => Number(index > 0 && wanted.includes(name)));
}

/**
 * @param {Calls} calls
 * @param {Source} source
 * @param {Settings} settings
 * @param {State} state
 */
function reshaped(calls, source, settings, state) {
  const isHidden = flagNames(source, state.hidden);
  const isFocus = flagNames(source, [state.focus]);
  const hides = isHidden.includes(1);
  if (isFocus.includes(1)) {
    const focused = (state.showsCallers ? callersOf : calleesOf)(calls, isFocus);
    return hides ? mergeByName(focused, isHidden) : focused;
  }
  if (settings.chart) return hides ? hideInPlace(calls, isHidden) : calls;
  const isReady = calls.geometry
    ? state.byWeight === settings.byWeight
    : !source.hasGuesses || state.asRecorded;
  return isReady && !hides ? calls : mergeByName(calls, isHidden);
}

/** @param {Calls} calls */
function listChildren({ count, parent }) {
  const childStarts = new Int32Array(count + 1);
  const children = new Int32Array(count);
  for (let node = 1; node < count; node++) childStarts[parent[node]]++;
  for (let node = 1; node <= count; node++) childStarts[node] += childStarts[node - 1];
  for (let node = count - 1; node > 0; node--) children[--childStarts[parent[node]]] = node;
  return { childStarts, children };
}

/**
 * @param {View} view
 * @param {number} node
 */
export function childrenOf({ childStarts, children }, node) {
  return children.subarray(childStarts[node], childStarts[node + 1]);
}

/**
 * The part of a node's value that none of its children has.
 * @param {View} view
 * @param {Float64Array} values
 * @param {number} node
 */
export function ownPart({ childStarts, children }, values, node) {
  let own = values[node];
  for (let i = childStarts[node]; i < childStarts[node + 1]; i++) own -= values[children[i]];
  return own;
}

/**
 * Sorts siblings, and packs them after their parent's own weight.
 * @param {View} view
 * @param {number} baselineShare How much of the baseline counts towards a width.
 * @param {boolean} byWeight
 */
function pack(view, baselineShare, byWeight) {
  const { calls, childStarts, children } = view;
  const { start, width } = view.geometry;
  for (let node = 0; node < calls.count; node++)
    width[node] = calls.total[node] + calls.baseline[node] * baselineShare;
  /** @type {(a: number, b: number) => number} */
  const order = (a, b) => (byWeight ? width[b] - width[a] : 0) || calls.name[a] - calls.name[b];
  for (let node = 0; node < calls.count; node++) {
    const [first, end] = [childStarts[node], childStarts[node + 1]];
    let isSorted = true;
    for (let i = first + 1; isSorted && i < end; i++)
      isSorted = order(children[i - 1], children[i]) <= 0;
    if (!isSorted) children.subarray(first, end).sort(order);
    let right = start[node] + width[node];
    for (let i = end - 1; i >= first; i--) start[children[i]] = right -= width[children[i]];
  }
}

/**
 * In the units of the weights.
 * @param {View} view
 * @param {number} node
 * @param {boolean} isOwn
 */
export function changeOf(view, node, isOwn) {
  const { total, baseline } = view.calls;
  if (!isOwn) return total[node] - baseline[node] * view.baselineFactor;
  return ownPart(view, total, node) - ownPart(view, baseline, node) * view.baselineFactor;
}

/**
 * @param {Source} source
 * @param {Settings} settings
 * @param {State} state
 * @returns {View}
 */
export function buildView(source, settings, state) {
  const original = source.calls(state.asRecorded);
  const calls = reshaped(original, source, settings, state);
  const [total, before] = [original.total[0], original.baseline[0]];
  const asked = settings.total * 10 ** settings.scale;
  const view = {
    calls,
    geometry: calls.geometry ?? newGeometry(calls.count),
    ...listChildren(calls),
    isChart: settings.chart && calls.geometry !== null,
    fullWidth: 0,
    whole: Math.max(total, asked),
    wholeBefore: before,
    baselineFactor: settings.comparison === 'shares' && total && before ? total / before : 1,
    largestChange: 0,
  };
  if (!calls.geometry)
    pack(view, settings.comparison === 'classic' ? 0 : view.baselineFactor, state.byWeight);
  view.fullWidth = Math.max(view.geometry.width[0], state.focus ? 0 : asked);
  for (let node = 1; settings.comparison !== 'none' && node < calls.count; node++) {
    view.largestChange = Math.max(
      view.largestChange,
      Math.abs(changeOf(view, node, settings.ownChange)),
    );
  }
  return view;
}
