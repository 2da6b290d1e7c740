// What a search matches, in the whole tree and not only what is drawn.
import { outermost } from './reshape.js';

/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Matches
 * @property {Uint8Array} ofName
 * @property {Uint8Array} atOrBelow For each node.
 * @property {number[]} nodes The outermost ones.
 * @property {number} weight
 */

/** @param {string} text */
export function escapeRegex(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/**
 * While it is being typed, a pattern is often not yet a regular expression, and is then plain text.
 * @param {string} text
 * @param {boolean} ignoresCase
 */
function compileSearch(text, ignoresCase) {
  try {
    return new RegExp(text, ignoresCase ? 'i' : '');
  } catch {
    return new RegExp(escapeRegex(text), ignoresCase ? 'i' : '');
  }
}

/**
 * @param {Viewer} viewer
 * @returns {Matches | null}
 */
export function findMatches({ source, state, view }) {
  if (!state.search) return null;
  const { count, parent, name, total } = view.calls;
  const pattern = compileSearch(state.search, state.ignoresCase);
  const ofName = Uint8Array.from(source.names, (text, index) =>
    Number(index > 0 && pattern.test(text)),
  );
  const atOrBelow = new Uint8Array(count);
  for (let node = count - 1; node > 0; node--)
    atOrBelow[parent[node]] |= atOrBelow[node] |= ofName[name[node]];
  const nodes = outermost(view.calls, ofName).filter((node) => view.geometry.width[node] > 0);
  return { ofName, atOrBelow, nodes, weight: nodes.reduce((sum, node) => sum + total[node], 0) };
}

/**
 * The match after or before the selected node, from the left and round the ends; 0 if there is none.
 * @param {Viewer} viewer
 * @param {1 | -1} direction
 */
export function neighbouringMatch({ matches, selected, view }, direction) {
  if (!matches?.nodes.length) return 0;
  const { start, lane } = view.geometry;
  const nodes = matches.nodes.sort((a, b) => start[a] - start[b] || lane[a] - lane[b]);
  const at = nodes.indexOf(selected);
  return nodes.at(at < 0 ? Math.min(direction, 0) : (at + direction) % nodes.length) ?? 0;
}
