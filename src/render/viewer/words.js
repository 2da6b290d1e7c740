// Weights, labels and tooltips, worded as src/layout/words.c words them.
import { isAmongCallers } from './state.js';
import { changeOf, ownPart } from './view.js';

/** @import { View } from './view.js' */
/** @import { Viewer } from './viewer.js' */
/** @import { Settings } from './settings.js' */

/** @type {[string, string, number][][]} Each unit's name, symbol and size, from the smallest. */
const LADDERS = [
  [
    ['nanoseconds', 'ns', 1],
    ['microseconds', 'µs', 1e3],
    ['milliseconds', 'ms', 1e6],
    ['seconds', 's', 1e9],
    ['minutes', 'min', 6e10],
    ['hours', 'h', 36e11],
  ],
  [
    ['bytes', 'B', 1],
    ['kilobytes', 'KiB', 2 ** 10],
    ['megabytes', 'MiB', 2 ** 20],
    ['gigabytes', 'GiB', 2 ** 30],
    ['terabytes', 'TiB', 2 ** 40],
    ['petabytes', 'PiB', 2 ** 50],
  ],
];

/** After a dot, these end a file's name or mark a compiler's copy of a function. */
const ENDING = /^\.(cold|constprop|isra|llvm|part|cpp|hpp|java|mjs|php|dll|dylib|exe)(?!\w)/;

/**
 * @param {number} value
 * @param {number} places
 */
export function grouped(value, places) {
  const [whole, fraction = ''] = value.toFixed(places).split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + `.${fraction}`.replace(/\.?0*$/, '');
}

/**
 * The units that weights can be given in, from the smallest, with their sizes in stored digits.
 * @param {Settings} settings
 */
export function unitsOf({ classic, factor, scale, unit }) {
  const digits = 10 ** scale / factor;
  for (const ladder of classic ? [] : LADDERS) {
    const given = ladder.find(([name]) => name === unit);
    if (given)
      return ladder.map(([name, symbol, size]) => ({
        name,
        symbol,
        size: (digits * size) / given[2],
      }));
  }
  return [{ name: unit, symbol: unit, size: digits }];
}

/**
 * @param {Settings} settings
 * @param {number} digits
 * @param {number} step If set, weights this far apart read differently.
 */
export function formatWeight(settings, digits, step = 0) {
  const units = unitsOf(settings);
  const { symbol, size } =
    units.findLast((unit) =>
      digits ? Math.abs(digits) >= unit.size : unit.name === settings.unit,
    ) ?? units[0];
  const amount = digits / size;
  if (units.length === 1)
    return `${grouped(amount, settings.classic ? 0 : Math.max(settings.scale, 6))} ${symbol}`;
  const usual = Math.abs(amount) < 10 ? 2 : Number(Math.abs(amount) < 100);
  const needed = step ? Math.ceil(-Math.log10(step / size)) : 0;
  return `${grouped(amount, Math.min(Math.max(usual, needed), 12))} ${symbol}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count, 0)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} share
 * @param {number} whole
 */
export function formatPercent(share, whole, places = 2) {
  return `${(whole ? (100 * share) / whole : 0).toFixed(places)}%`;
}

/**
 * @param {Viewer} viewer
 * @param {number} node
 */
export function nameOf({ source, view }, node) {
  return node ? source.names[view.calls.name[node]] : 'all';
}

/**
 * @param {View} view
 * @param {number} change In the units of the weights.
 */
export function formatPoints(view, change) {
  const points = (100 * change) / (view.wholeBefore * view.baselineFactor || view.whole);
  return `${points >= 0.005 ? '+' : ''}${(Math.abs(points) < 0.005 ? 0 : points).toFixed(2)} points`;
}

/**
 * @param {View} view
 * @param {number} node
 */
function changesOf(view, node) {
  return [
    `total ${formatPoints(view, changeOf(view, node, false))}`,
    `own ${formatPoints(view, changeOf(view, node, true))}`,
  ];
}

/**
 * One line: the file's own where it has one.
 * @param {Viewer} viewer
 * @param {number} node
 */
export function tooltipOf(viewer, node) {
  const { settings, source, state, view } = viewer;
  const { calls } = view;
  const given = calls.elements?.[node] ?? source.templates.get(calls.name[node]);
  if (given?.firstElementChild?.textContent) return given.firstElementChild.textContent;
  /** @type {(weight: number, whole: number) => string} */
  const share = (weight, whole) =>
    `${formatWeight(settings, weight)}, ${formatPercent(weight, whole)}`;
  const isWhole = !node && !state.focus;
  const parts = [
    isWhole ? `${formatWeight(settings, view.whole)}, 100%` : share(calls.total[node], view.whole),
  ];
  if (settings.comparison !== 'none') {
    parts.push(`before: ${share(calls.baseline[node], view.wholeBefore)}`);
    parts.push(changesOf(view, node).join(', '));
  }
  if (calls.guessed[node])
    parts.push(
      `${formatPercent(calls.guessed[node], calls.total[node] + calls.baseline[node], 0)} guessed`,
    );
  return `${nameOf(viewer, node)} (${parts.join('; ')})`;
}

/**
 * All that is known of a node, as pairs of a heading and a value.
 * @param {Viewer} viewer
 * @param {number} node
 */
export function factsOf(viewer, node) {
  const { settings, state, view } = viewer;
  const { total, baseline, guessed, weak } = view.calls;
  /** @type {(weight: number, whole: number) => string} */
  const share = (weight, whole) =>
    `${formatWeight(settings, weight)} · ${formatPercent(weight, whole)} of all`;
  const size = total[node] + baseline[node];
  const facts = [['Total', share(total[node], view.whole)]];
  if (!isAmongCallers(state)) {
    // Where narrow frames are not stored, they are part of what is left over.
    facts.push([
      view.calls.elements ? 'Own or not drawn' : 'Own',
      share(ownPart(view, total, node), view.whole),
    ]);
  }
  if (state.zoom && total[node] <= total[state.zoom])
    facts.push(['Of the zoomed frame', formatPercent(total[node], total[state.zoom])]);
  if (view.isChart)
    facts.push([
      'Starts at',
      formatWeight(settings, view.geometry.start[node], view.geometry.width[node]),
    ]);
  if (settings.comparison !== 'none') {
    facts.push(['Before', share(baseline[node], view.wholeBefore)]);
    facts.push(['Change', changesOf(view, node).join(' · ')]);
  }
  if (guessed[node])
    facts.push([
      'Guessed',
      `${formatPercent(guessed[node], size, 1)} of it · ${formatPercent(weak[node], size, 1)} with low confidence`,
    ]);
  return facts;
}

/**
 * Without its first "a::", "a.", "a/" or "a`", or '' if it has none.
 * @param {string} name
 */
function withoutQualifier(name) {
  for (let at = 0, depth = 0; at < name.length && (depth || name[at] !== ' '); at++) {
    if ('<(['.includes(name[at])) depth++;
    else if (depth && '>)]'.includes(name[at])) depth--;
    else if (!depth && at && ':./`'.includes(name[at])) {
      const rest = /^(?:::|[/`]|\.(?=[<_$]|[a-zA-Z]{3}))([^:].*)/s.exec(name.slice(at));
      if (rest && !ENDING.test(rest[0])) return rest[1];
    }
  }
  return '';
}

/**
 * As many characters as fit. East Asian letters and emoji take two cells.
 * @param {string} name
 * @param {number} room
 * @param {boolean} countsCells
 */
function fitting(name, room, countsCells) {
  let end = 0;
  for (const character of name) {
    room -=
      countsCells && /[\u2e80-\ud7a3\uff01-\uff60\u{1f300}-\u{10ffff}]/u.test(character) ? 2 : 1;
    if (room < 0) break;
    end += character.length;
  }
  return name.slice(0, end);
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @param {number} width In pixels.
 */
export function labelFor({ classic, fontSize, fontWidth, truncateRight }, name, width) {
  const room = Math.floor((width - (classic ? 0 : 4)) / (fontSize * fontWidth));
  if (room < (classic ? 3 : 4)) return '';
  while (fitting(name, room, !classic) !== name) {
    const shorter = truncateRight ? '' : withoutQualifier(name);
    if (!shorter)
      return classic ? `${fitting(name, room - 2, false)}..` : `${fitting(name, room - 1, true)}…`;
    name = shorter;
  }
  return name;
}
