// New trees from old: merged by name, without some frames, or around one function.
import { SUMS, addCall, childFinder, newCalls } from './calls.js';

/** @import { Calls } from './calls.js' */

/**
 * @param {Calls} into
 * @param {number} target
 * @param {Calls} from
 * @param {number} node
 */
function addSums(into, target, from, node) {
  into.total[target] += from.total[node];
  into.baseline[target] += from.baseline[node];
  into.guessed[target] += from.guessed[node];
  into.weak[target] += from.weak[node];
}

/**
 * A graph, in which the children of hidden frames belong to their callers.
 * @param {Calls} calls
 * @param {Uint8Array} isHidden For each name.
 */
export function mergeByName(calls, isHidden) {
  const merged = newCalls(calls.count, false);
  const childOf = childFinder(merged);
  const targets = new Int32Array(calls.count);
  addSums(merged, 0, calls, 0);
  for (let node = 1; node < calls.count; node++) {
    targets[node] = targets[calls.parent[node]];
    if (isHidden[calls.name[node]]) continue;
    targets[node] = childOf(targets[node], calls.name[node]);
    addSums(merged, targets[node], calls, node);
  }
  return merged;
}

/**
 * The same for a chart, where every call keeps its node and its place.
 * @param {Calls} calls
 * @param {Uint8Array} isHidden
 */
export function hideInPlace(calls, isHidden) {
  const kept = newCalls(calls.count, true);
  const targets = new Int32Array(calls.count);
  for (let node = 0; node < calls.count && calls.geometry && kept.geometry; node++) {
    targets[node] = targets[calls.parent[node]];
    if (node && isHidden[calls.name[node]]) continue;
    if (node) targets[node] = addCall(kept, targets[node], calls.name[node]);
    addSums(kept, targets[node], calls, node);
    kept.geometry.start[targets[node]] = calls.geometry.start[node];
    kept.geometry.width[targets[node]] = calls.geometry.width[node];
    kept.geometry.lane[targets[node]] = calls.geometry.lane[node];
  }
  return kept;
}

/**
 * The nodes with a wanted name that have no caller with one. Their totals count recursion once.
 * @param {Calls} calls
 * @param {Uint8Array} isWanted For each name.
 */
export function outermost({ count, parent, name }, isWanted) {
  const isInside = new Uint8Array(count);
  const nodes = [];
  for (let node = 1; node < count; node++) {
    isInside[node] = isInside[parent[node]] | isWanted[name[node]];
    if (isInside[node] && !isInside[parent[node]]) nodes.push(node);
  }
  return nodes;
}

/**
 * A function, with all its callees merged above it.
 * @param {Calls} calls
 * @param {Uint8Array} isFocus For each name.
 */
export function calleesOf(calls, isFocus) {
  const callees = newCalls(calls.count, false);
  const childOf = childFinder(callees);
  const targets = new Int32Array(calls.count);
  for (let node = 1; node < calls.count; node++) {
    const above = targets[calls.parent[node]];
    if (!above && !isFocus[calls.name[node]]) continue;
    targets[node] = childOf(above, calls.name[node]);
    addSums(callees, targets[node], calls, node);
    if (above) continue;
    callees.total[0] += calls.total[node];
    callees.baseline[0] += calls.baseline[node];
  }
  return callees;
}

/**
 * A function, with all its callers merged above it, nearest first.
 * @param {Calls} calls
 * @param {Uint8Array} isFocus
 */
export function callersOf(calls, isFocus) {
  const callers = newCalls(1024, false);
  const childOf = childFinder(callers);
  for (const call of outermost(calls, isFocus)) {
    const size = calls.total[call] + calls.baseline[call];
    callers.total[0] += calls.total[call];
    callers.baseline[0] += calls.baseline[call];
    for (let node = call, target = 0; node && size; node = calls.parent[node]) {
      target = childOf(target, calls.name[node]);
      const share = size / (calls.total[node] + calls.baseline[node]);
      for (const sum of SUMS) {
        callers[sum][target] +=
          sum === 'total' || sum === 'baseline' ? calls[sum][call] : calls[sum][node] * share;
      }
    }
  }
  return callers;
}
