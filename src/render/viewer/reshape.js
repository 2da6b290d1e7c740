// New trees from old: merged by name, without some frames, or around one function.
import { DETAIL, addCall, childFinder, newCalls, newGeometry, sizeOf } from './calls.js';

/** @import { Calls } from './calls.js' */

/**
 * A new tree, and for each node of the old one the node that it went into, or 0.
 * @typedef {{calls: Calls, targets: Int32Array | null}} Reshaped
 */

/**
 * @param {Calls} into
 * @param {number} target
 * @param {Calls} from
 * @param {number} node
 */
function addSums(into, target, from, node) {
  into.total[target] += from.total[node];
  into.baseline[target] += from.baseline[node];
  if (from.isGuessed && !from.isGuessed[node]) return;
  for (let i = 0; i < from.details.length; i++) into.details[i][target] += from.details[i][node];
}

/**
 * A graph, in which the children of hidden frames belong to their callers.
 * @param {Calls} calls
 * @param {Uint8Array} isHidden For each name.
 * @returns {Reshaped}
 */
export function mergeByName(calls, isHidden) {
  const merged = newCalls(calls.count, calls.details.length);
  const childOf = childFinder(merged);
  const targets = new Int32Array(calls.count);
  addSums(merged, 0, calls, 0);
  for (let node = 1; node < calls.count; node++) {
    targets[node] = targets[calls.parent[node]];
    if (isHidden[calls.name[node]]) continue;
    targets[node] = childOf(targets[node], calls.name[node]);
    addSums(merged, targets[node], calls, node);
  }
  return { calls: merged, targets };
}

/**
 * The same for a chart, where every call keeps its node and its place.
 * @param {Calls} calls
 * @param {Uint8Array} isHidden
 * @returns {Reshaped}
 */
export function hideInPlace(calls, isHidden) {
  const geometry = newGeometry(calls.count);
  const kept = { ...newCalls(calls.count, calls.details.length), geometry };
  const targets = new Int32Array(calls.count);
  for (let node = 0; node < calls.count && calls.geometry; node++) {
    targets[node] = targets[calls.parent[node]];
    if (node && isHidden[calls.name[node]]) continue;
    if (node) targets[node] = addCall(kept, targets[node], calls.name[node]);
    addSums(kept, targets[node], calls, node);
    for (const field of /** @type {const} */ (['start', 'width', 'lane', 'splitCall']))
      geometry[field][targets[node]] = calls.geometry[field][node];
  }
  return { calls: kept, targets };
}

/**
 * A function, with all its callees merged above it. A recursive call is one of those callees.
 * @param {Calls} calls
 * @param {number} focus A name.
 * @param {Uint8Array} isHidden
 * @returns {Reshaped}
 */
export function calleesOf(calls, focus, isHidden) {
  const callees = newCalls(calls.count, calls.details.length);
  const childOf = childFinder(callees);
  const targets = new Int32Array(calls.count);
  for (let node = 1; node < calls.count; node++) {
    const above = (targets[node] = targets[calls.parent[node]]);
    if (above ? isHidden[calls.name[node]] : calls.name[node] !== focus) continue;
    targets[node] = childOf(above, calls.name[node]);
    addSums(callees, targets[node], calls, node);
    if (above) continue;
    callees.total[0] += calls.total[node];
    callees.baseline[0] += calls.baseline[node];
  }
  return { calls: callees, targets };
}

/**
 * The calls of a function, each with the total, baseline and details of the samples in which it is
 * the one nearest the leaf.
 * @param {Calls} calls
 * @param {number} focus
 */
function innermostCalls(calls, focus) {
  const sums = [calls.total, calls.baseline, ...calls.details];
  const around = new Int32Array(calls.count);
  /** @type {Map<number, number[]>} */
  const parts = new Map();
  for (let node = 1; node < calls.count; node++) {
    around[node] = around[calls.parent[node]];
    if (calls.name[node] !== focus) continue;
    const part = sums.map((values) => values[node]);
    parts.get(around[node])?.forEach((sum, i, outer) => (outer[i] = sum - part[i]));
    parts.set((around[node] = node), part);
  }
  return parts;
}

/**
 * The details of a caller within some of its samples.
 * @param {Calls} calls
 * @param {number} caller
 * @param {number[]} part Those samples' total, baseline and details.
 * @param {boolean} isRecordedFurtherIn Whether they have a recorded frame of the same function.
 */
function detailsWithin(calls, caller, [total, baseline, ...details], isRecordedFurtherIn) {
  // A file without its profile has only each frame's sums, which are then shared out evenly.
  if (!calls.isGuessed)
    return calls.details.map((sums) => (sums[caller] * (total + baseline)) / sizeOf(calls, caller));
  if (!calls.isGuessed[caller]) return [];
  details[DETAIL.onlyGuessed] = isRecordedFurtherIn ? 0 : total;
  return details;
}

/**
 * A function, with all its callers merged above it, nearest first. Each sample counts once, from
 * the call nearest its leaf, so the callers of a recursive function are all there.
 * @param {Calls} calls
 * @param {number} focus
 * @param {Uint8Array} isHidden
 * @returns {Reshaped}
 */
export function callersOf(calls, focus, isHidden) {
  const callers = newCalls(1024, calls.details.length);
  const childOf = childFinder(callers);
  // For each name, the last call above which it was met in a recorded frame.
  const recordedAbove = new Int32Array(isHidden.length);
  for (const [call, part] of innermostCalls(calls, focus)) {
    const [total, baseline] = part;
    callers.total[0] += total;
    callers.baseline[0] += baseline;
    for (let node = call, target = 0; node && total + baseline > 0; node = calls.parent[node]) {
      const name = calls.name[node];
      if (target && isHidden[name]) continue;
      target = childOf(target, name);
      callers.total[target] += total;
      callers.baseline[target] += baseline;
      if (!calls.details.length) continue;
      detailsWithin(calls, node, part, recordedAbove[name] === call).forEach(
        (sum, i) => (callers.details[i][target] += sum),
      );
      if (!calls.isGuessed?.[node]) recordedAbove[name] = call;
    }
  }
  return { calls: callers, targets: null };
}
