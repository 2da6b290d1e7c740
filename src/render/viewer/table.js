// The HTML page's table of functions. It follows the view and the search, and a row finds its frames.
import { htmlElement } from './dom.js';
import { scrollToZoom } from './scroll.js';
import { escapeRegex } from './search.js';
import { isAmongCallers } from './state.js';
import { ownPart } from './view.js';
import { counted, formatPercent, formatWeight } from './words.js';

/** @import { View } from './view.js' */
/** @import { Viewer } from './viewer.js' */

/** @typedef {{name: number, own: number, total: number, guessed: number, before: number}} FunctionRow */

const MOST_ROWS = 200;

/**
 * Walks the tree, and counts each function only where it first stands on a path.
 * @param {View} view
 * @param {number} nameCount
 */
function tallyFunctions(view, nameCount) {
  const { calls, childStarts, children } = view;
  const rows = Array.from({ length: nameCount }, (_, name) => ({
    name,
    own: 0,
    total: 0,
    guessed: 0,
    before: 0,
  }));
  const open = new Int32Array(nameCount);
  // A negative item stands for leaving that node.
  const pending = [0];
  for (let node; (node = pending.pop()) !== undefined;) {
    const row = rows[calls.name[Math.abs(node)]];
    if (node < 0) {
      open[row.name]--;
      continue;
    }
    row.own += ownPart(view, calls.total, node);
    if (open[row.name]++ === 0) {
      row.total += calls.total[node];
      row.before += calls.baseline[node];
      row.guessed +=
        (calls.guessed[node] * calls.total[node]) / (calls.total[node] + calls.baseline[node] || 1);
    }
    if (node) pending.push(-node);
    for (let i = childStarts[node]; i < childStarts[node + 1]; i++) pending.push(children[i]);
  }
  return rows.filter(({ name, total, before }) => name && (total || before));
}

export class FunctionTable {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    /** @type {keyof FunctionRow} */
    this.sortKey = 'own';
    this.isReversed = false;
    /** @type {FunctionRow[]} */
    this.rows = [];
    /** @type {View | null} */
    this.talliedView = null;
    this.element = document.body.appendChild(htmlElement('table', { id: 'rk-table' }));
  }

  /** @returns {[keyof FunctionRow, string][]} */
  columns() {
    const { settings, source, state } = this.viewer;
    /** @type {[keyof FunctionRow, string][]} */
    const all = [
      ['own', 'Own'],
      ['total', 'Total'],
      ['before', 'Total before'],
      ['guessed', 'Guessed'],
      ['name', 'Function'],
    ];
    return all.filter(
      ([key]) =>
        (key !== 'own' || !isAmongCallers(state)) &&
        (key !== 'before' || settings.comparison !== 'none') &&
        (key !== 'guessed' || (source.hasGuesses && !state.asRecorded)),
    );
  }

  /** @param {[keyof FunctionRow, string]} column */
  heading([key, text]) {
    const button = htmlElement('button', {}, text);
    button.addEventListener('click', () => {
      this.isReversed = key === this.sortKey && !this.isReversed;
      this.sortKey = key;
      this.show();
      /** @type {HTMLElement} */ (this.element.querySelector('[aria-sort] button')).focus();
    });
    const direction = (key === 'name') === this.isReversed ? 'descending' : 'ascending';
    return htmlElement('th', key === this.sortKey ? { 'aria-sort': direction } : {}, button);
  }

  /** @param {FunctionRow} row */
  line(row) {
    const { settings, source, state, view } = this.viewer;
    const pattern = `^${escapeRegex(source.names[row.name])}$`;
    const cells = this.columns().map(([key]) => {
      if (key === 'name')
        return htmlElement('td', {}, htmlElement('button', {}, source.names[row.name]));
      const share = formatPercent(row[key], key === 'before' ? view.wholeBefore : view.whole);
      return htmlElement(
        'td',
        {},
        formatWeight(settings, row[key]),
        htmlElement('span', {}, share),
      );
    });
    const line = htmlElement('tr', state.search === pattern ? { class: 'rk-on' } : {}, ...cells);
    line.addEventListener('click', () => {
      this.viewer.change({ search: state.search === pattern ? '' : pattern });
      scrollToZoom(this.viewer);
    });
    return line;
  }

  show() {
    const { matches, source, state, view } = this.viewer;
    if (this.talliedView !== view) this.rows = tallyFunctions(view, source.names.length);
    this.talliedView = view;
    if (!this.columns().some(([key]) => key === this.sortKey)) this.sortKey = 'total';
    const sign = (this.sortKey === 'name') === this.isReversed ? -1 : 1;
    // The search that a row itself starts leaves the others to be chosen next.
    const rows = this.rows.filter(
      ({ name }) => !matches || matches.ofName[name] || /^\^.*\$$/.test(state.search),
    );
    rows.sort((a, b) => sign * (a[this.sortKey] - b[this.sortKey]) || a.name - b.name);
    this.element.replaceChildren(
      htmlElement(
        'caption',
        {},
        rows.length > MOST_ROWS
          ? `${MOST_ROWS} of ${rows.length} functions; search to find the others`
          : counted(rows.length, 'function'),
      ),
      htmlElement(
        'thead',
        {},
        htmlElement('tr', {}, ...this.columns().map((column) => this.heading(column))),
      ),
      htmlElement('tbody', {}, ...rows.slice(0, MOST_ROWS).map((row) => this.line(row))),
    );
  }
}
