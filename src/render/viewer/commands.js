// All that a user can ask for. Keys, buttons and the panel all go by this one table.
import { pathTo } from './calls.js';
import { htmlElement } from './dom.js';
import { visibleRange } from './scene.js';
import { childrenOf } from './view.js';
import { NO_NODE } from './viewer.js';
import { functionOf, nameOf } from './words.js';

/** @import { Point } from './overlay.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Command
 * @property {string} key As a keyboard event names it, or ''.
 * @property {string} text For the panel, or ''.
 * @property {(viewer: Viewer, node: number) => void} run
 * @property {(viewer: Viewer, node: number) => boolean} [applies]
 */

/**
 * @param {Viewer} viewer
 * @param {string} text
 */
async function copyText(viewer, text) {
  try {
    await navigator.clipboard.writeText(text);
    viewer.say(`Copied: ${text}`);
  } catch {
    // Pages on plain HTTP have no clipboard, so the user copies it from a dialog.
    viewer.overlay.card.hidden = true;
    prompt('Copy this:', text);
  }
}

/**
 * Callers first, as in folded text.
 * @param {Viewer} viewer
 * @param {number} node
 */
function copyStack(viewer, node) {
  const stack = pathTo(viewer.view.calls, node).map((frame) => nameOf(viewer, frame));
  copyText(viewer, (viewer.view.showsCallers ? stack.reverse() : stack).join(';'));
}

/**
 * Zooms a chart about a point and pans it, within its ends.
 * @param {Viewer} viewer
 * @param {{factor?: number, about?: number, pan?: number}} move `about` and `pan` are parts of the width.
 */
export function moveInTime(viewer, { factor = 1, about = 0.5, pan = 0 }) {
  const [from, to] = visibleRange(viewer);
  const full = viewer.view.fullWidth;
  const shortest = Math.min(full, viewer.settings.axis.finest);
  const size = Math.min(Math.max((to - from) * factor, shortest), full);
  const start = Math.min(
    Math.max(from + (to - from) * (about + pan) - size * about, 0),
    full - size,
  );
  const isNewStep = !viewer.state.range;
  viewer.change({ zoom: 0, range: size < full ? [start, start + size] : null }, isNewStep);
}

/**
 * @param {Viewer} viewer
 * @param {number} node
 * @param {'ArrowUp' | 'ArrowDown' | 'ArrowLeft' | 'ArrowRight'} key
 */
function walkTree(viewer, node, key) {
  const { calls, geometry } = viewer.view;
  /** @type {(parent: number) => number[]} */
  const drawable = (parent) =>
    [...childrenOf(viewer.view, parent)].filter((child) => geometry.width[child] > 0);
  let next = calls.parent[node];
  if (key === 'ArrowLeft' || key === 'ArrowRight') {
    const siblings = node
      ? drawable(next).sort(
          (a, b) => geometry.lane[a] - geometry.lane[b] || geometry.start[a] - geometry.start[b],
        )
      : [];
    next = siblings[siblings.indexOf(node) + (key === 'ArrowLeft' ? -1 : 1)] ?? node;
  } else if ((key === 'ArrowUp') !== viewer.state.icicle) {
    next = drawable(node).reduce(
      (widest, child) =>
        widest === node || geometry.width[child] > geometry.width[widest] ? child : widest,
      node,
    );
  }
  viewer.select(next);
}

/** @param {Viewer} viewer */
function stepBack(viewer) {
  const { state } = viewer;
  viewer.selected = NO_NODE;
  viewer.change(
    state.zoom || state.range
      ? { zoom: 0, range: null }
      : { focus: '', showsCallers: false, hidden: [], asRecorded: false },
  );
}

/**
 * The lane of a frame, or for the root every lane.
 * @param {Viewer} viewer
 * @param {number} node
 */
function lanesOf({ view }, node) {
  return node || !view.isChart ? [view.geometry.lane[node]] : [...view.lanes.keys()];
}

/** @type {(viewer: Viewer, node: number) => boolean} */
const isFunction = (_, node) => node > 0;
/** @type {(viewer: Viewer) => boolean} */
const isChart = (viewer) => viewer.view.isChart;
/** @type {(viewer: Viewer) => boolean} */
const hasMatches = (viewer) => Boolean(viewer.matches?.nodes.length);

/** @type {Record<string, Command>} */
export const COMMANDS = {
  zoom: {
    key: 'Enter',
    text: 'Zoom to the frame (or click it)',
    run: (viewer, node) => viewer.zoomTo(node),
  },
  reset: { key: 'Escape', text: 'Reset the zoom, then the view', run: stepBack },
  callees: {
    key: 'f',
    text: 'Focus: all its callees, merged',
    applies: isFunction,
    run: (viewer, node) => viewer.change({ focus: functionOf(viewer, node), showsCallers: false }),
  },
  callers: {
    key: 'c',
    text: 'Focus: all its callers',
    applies: isFunction,
    run: (viewer, node) => viewer.change({ focus: functionOf(viewer, node), showsCallers: true }),
  },
  hide: {
    key: 'h',
    text: 'Hide the function',
    applies: isFunction,
    run: (viewer, node) =>
      viewer.change({ hidden: [...viewer.state.hidden, functionOf(viewer, node)] }),
  },
  copyName: {
    key: 'y',
    text: 'Copy its name',
    applies: isFunction,
    run: (viewer, node) => copyText(viewer, nameOf(viewer, node)),
  },
  copyStack: {
    key: 'Y',
    text: 'Copy its stack',
    applies: isFunction,
    run: copyStack,
  },
  search: { key: '/', text: 'Search', run: (viewer) => viewer.overlay.openSearch() },
  nextMatch: {
    key: 'n',
    text: 'Next match',
    applies: hasMatches,
    run: (viewer) => viewer.goToMatch(1),
  },
  previousMatch: {
    key: 'N',
    text: 'Previous match',
    applies: hasMatches,
    run: (viewer) => viewer.goToMatch(-1),
  },
  ignoreCase: {
    key: 'i',
    text: 'Ignore case, or not',
    run: (viewer) => viewer.change({ ignoresCase: !viewer.state.ignoresCase }),
  },
  clearSearch: {
    key: '',
    text: '',
    run(viewer) {
      viewer.overlay.closeSearch();
      viewer.change({ search: '', picked: '' });
    },
  },
  endTyping: { key: '', text: '', run: (viewer) => viewer.overlay.input.blur() },
  rows: {
    key: 'e',
    text: 'Show every row at full height, or not',
    applies: (viewer) => viewer.settings.flattensRows,
    run: (viewer, node) => viewer.toggleLanes(lanesOf(viewer, node)),
  },
  threads: {
    key: 'a',
    text: 'All threads, or the busiest',
    applies: ({ source, view }) => source.isWhole && view.lanes.some((lane) => lane.isLeftOut),
    run: (viewer) => viewer.change({ showsAllLanes: !viewer.state.showsAllLanes }),
  },
  table: {
    key: 't',
    text: 'Go to the table of functions',
    applies: (viewer) => Boolean(viewer.table),
    run: (viewer) => viewer.table?.bringIntoView(),
  },
  order: {
    key: 'o',
    text: 'Order by name or by weight',
    applies: (viewer) => !isChart(viewer),
    run: (viewer) => viewer.change({ byWeight: !viewer.state.byWeight }),
  },
  flip: {
    key: 'v',
    text: 'Flip',
    run: (viewer) => viewer.change({ icicle: !viewer.state.icicle }),
  },
  recorded: {
    key: 'r',
    text: 'As recorded, or with guesses',
    applies: (viewer) => viewer.source.hasGuesses,
    run: (viewer) => viewer.change({ asRecorded: !viewer.state.asRecorded }),
  },
  dark: {
    key: 'd',
    text: 'Dark or light',
    run: (viewer) => viewer.change({ dark: !viewer.state.dark }),
  },
  closer: {
    key: '+',
    text: 'Zoom in on time (or Ctrl and the wheel)',
    applies: isChart,
    run: (viewer) => moveInTime(viewer, { factor: 0.5 }),
  },
  farther: {
    key: '-',
    text: 'Zoom out',
    applies: isChart,
    run: (viewer) => moveInTime(viewer, { factor: 2 }),
  },
  earlier: {
    key: '[',
    text: 'Earlier (or drag)',
    applies: isChart,
    run: (viewer) => moveInTime(viewer, { pan: -0.25 }),
  },
  later: {
    key: ']',
    text: 'Later',
    applies: isChart,
    run: (viewer) => moveInTime(viewer, { pan: 0.25 }),
  },
  up: { key: 'ArrowUp', text: '', run: (viewer, node) => walkTree(viewer, node, 'ArrowUp') },
  down: { key: 'ArrowDown', text: '', run: (viewer, node) => walkTree(viewer, node, 'ArrowDown') },
  left: { key: 'ArrowLeft', text: '', run: (viewer, node) => walkTree(viewer, node, 'ArrowLeft') },
  right: {
    key: 'ArrowRight',
    text: '',
    run: (viewer, node) => walkTree(viewer, node, 'ArrowRight'),
  },
  help: { key: '?', text: '', run: (viewer, node) => showPanel(viewer, node, null) },
};

/**
 * @param {Viewer} viewer
 * @param {Command} command
 */
export function runCommand(viewer, command, node = viewer.target()) {
  viewer.overlay.closePanel();
  if (command.applies?.(viewer, node) ?? true) command.run(viewer, node);
}

/**
 * As help, it lists every command. As a menu at a point, only those that apply.
 * @param {Viewer} viewer
 * @param {number} node
 * @param {Point | null} point
 */
export function showPanel(viewer, node, point) {
  const { overlay } = viewer;
  const items = Object.values(COMMANDS).flatMap((command) => {
    const applies = command.applies?.(viewer, node) ?? true;
    if (!command.text || (point && !applies)) return [];
    const item = htmlElement(
      'button',
      applies ? { role: 'menuitem' } : { disabled: '' },
      htmlElement('kbd', {}, command.key),
      command.text,
    );
    item.addEventListener('click', () => runCommand(viewer, command, node));
    return [item];
  });
  const advice =
    'Arrow keys move from frame to frame. Keys act on that frame, or on the one under the pointer; a right click lists them.';
  overlay.panel.replaceChildren(
    point ? htmlElement('strong', {}, nameOf(viewer, node)) : htmlElement('p', {}, advice),
    ...items,
  );
  overlay.openPanel(point ?? { x: innerWidth, y: 20 });
}
