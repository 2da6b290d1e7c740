// The tree that the viewer works on, as parallel arrays, since it may have millions of nodes.
//
// The renderer joins these modules into one script. So imports stay on one line, top-level names
// are unique across the files, and nothing at the top level uses another file's names.

/**
 * Node 0 is the root, and a parent's index is below its children's.
 * @typedef {object} Calls
 * @property {number} count
 * @property {Int32Array} parent
 * @property {Int32Array} name Indexes of names, in which order they also sort.
 * @property {Float64Array} total
 * @property {Float64Array} baseline
 * @property {Float64Array} guessed Of the total and the baseline together,
 * @property {Float64Array} weak and the part of that which is doubtful.
 * @property {Geometry | null} geometry Set if the nodes come with their places.
 * @property {Element[] | null} elements The frames of the file, if the nodes were read from them.
 */

/**
 * In the units of the weights.
 * @typedef {object} Geometry
 * @property {Float64Array} start
 * @property {Float64Array} width
 * @property {Int32Array} lane
 */

/** The arrays that add up when nodes merge. */
export const SUMS = /** @type {const} */ (['total', 'baseline', 'guessed', 'weak']);

/**
 * A tree of just a root, with room for `capacity` nodes.
 * @param {number} capacity
 * @param {boolean} hasGeometry
 * @returns {Calls}
 */
export function newCalls(capacity, hasGeometry) {
  return {
    count: 1,
    parent: new Int32Array(capacity),
    name: new Int32Array(capacity),
    total: new Float64Array(capacity),
    baseline: new Float64Array(capacity),
    guessed: new Float64Array(capacity),
    weak: new Float64Array(capacity),
    geometry: hasGeometry ? newGeometry(capacity) : null,
    elements: null,
  };
}

/**
 * @param {number} capacity
 * @returns {Geometry}
 */
export function newGeometry(capacity) {
  return {
    start: new Float64Array(capacity),
    width: new Float64Array(capacity),
    lane: new Int32Array(capacity),
  };
}

/**
 * @template {Int32Array | Float64Array} T
 * @param {T} array
 * @returns {T}
 */
function doubled(array) {
  const size = 2 * array.length;
  const longer = array instanceof Int32Array ? new Int32Array(size) : new Float64Array(size);
  longer.set(array);
  return /** @type {T} */ (longer);
}

/**
 * Adds a node of no weight, and returns it. The tree's arrays may be replaced.
 * @param {Calls} calls
 * @param {number} parent
 * @param {number} name
 */
export function addCall(calls, parent, name) {
  if (calls.count === calls.parent.length) {
    calls.parent = doubled(calls.parent);
    calls.name = doubled(calls.name);
    for (const sum of SUMS) calls[sum] = doubled(calls[sum]);
    const old = calls.geometry;
    if (old)
      calls.geometry = {
        start: doubled(old.start),
        width: doubled(old.width),
        lane: doubled(old.lane),
      };
  }
  calls.parent[calls.count] = parent;
  calls.name[calls.count] = name;
  return calls.count++;
}

/**
 * A function that finds the child of that name, or adds it.
 * @param {Calls} calls A tree of just a root.
 * @returns {(parent: number, name: number) => number}
 */
export function childFinder(calls) {
  // An open hash table of nodes. A Map would take several times as long.
  let slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * calls.parent.length + 2)));
  /** @type {(parent: number, name: number) => number} */
  const slotOf = (parent, name) => {
    const mixed = Math.imul(parent, 0x9e3779b1) ^ Math.imul(name, 0x85ebca6b);
    let at = (mixed ^ (mixed >>> 15)) & (slots.length - 1);
    while (slots[at] && (calls.parent[slots[at]] !== parent || calls.name[slots[at]] !== name)) {
      at = (at + 1) & (slots.length - 1);
    }
    return at;
  };
  return (parent, name) => {
    if (2 * calls.count > slots.length) {
      slots = new Int32Array(4 * slots.length);
      for (let node = 1; node < calls.count; node++)
        slots[slotOf(calls.parent[node], calls.name[node])] = node;
    }
    const at = slotOf(parent, name);
    return slots[at] || (slots[at] = addCall(calls, parent, name));
  };
}

/**
 * Turns each node's own value into that of it and all below it.
 * @param {{count: number, parent: Int32Array}} tree
 * @param {Float64Array} values
 */
export function sumUpwards({ count, parent }, values) {
  for (let node = count - 1; node > 0; node--) values[parent[node]] += values[node];
}

/**
 * The nodes from below the root down to this one.
 * @param {{parent: Int32Array}} tree
 * @param {number} node
 */
export function pathTo({ parent }, node) {
  const path = [];
  for (; node; node = parent[node]) path.push(node);
  return path.reverse();
}
