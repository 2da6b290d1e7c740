// Numbers and weights in words, as src/layout/amounts.c and src/util/units.c write them.
import { TABLES } from './settings.js';

/** @import { Settings } from './settings.js' */

const WEIGHT_PLACES = 6;

/**
 * As toFixed(), but an exact tie goes to the even digit, as it does in C.
 * @param {number} value
 * @param {number} places
 */
export function fixed(value, places) {
  const isTie = Math.abs(value * 2 ** (places + 1)) % 2 === 1;
  const even = (2 * Math.round((value * 10 ** places) / 2)) / 10 ** places;
  return (isTie ? even : value).toFixed(places).replace(/^-(?=[0.]*$)/, '');
}

/**
 * @param {number} value
 * @param {number} places At most.
 */
export function grouped(value, places) {
  const [whole, fraction = ''] = fixed(value, places).split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, ',') + `.${fraction}`.replace(/\.?0*$/, '');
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
  return `${fixed(whole ? (100 * share) / whole : 0, places)}%`;
}

/**
 * The largest unit of time or memory that an amount fills, with its size in the given unit. Null
 * for any other unit.
 * @param {number} amount
 * @param {string} name
 * @param {string} last The name of the largest unit that may be chosen.
 */
export function unitToShow(amount, name, last = '') {
  const given = TABLES.units.find((unit) => unit.name === name);
  if (!given) return null;
  const ladder = TABLES.units.filter(({ quantity }) => quantity === given.quantity);
  const filled = ladder.findLast(({ size }) => Math.abs(amount * given.size) >= size) ?? ladder[0];
  const chosen = amount ? filled : given;
  const { symbol, size } =
    ladder.find((unit) => unit.name === last && unit.size < chosen.size) ?? chosen;
  return { symbol, size, givenSize: given.size };
}

/**
 * @param {Settings} settings
 * @param {boolean} isBefore
 */
export function runsOf({ runs }, isBefore) {
  return Math.max(runs[isBefore ? 0 : 1], 1);
}

/**
 * A weight of several runs is written as their mean.
 * @param {Settings} settings
 * @param {number} digits
 */
export function formatSide(settings, digits, isBefore = false) {
  const { design, factor, scale, unit } = settings;
  const runs = runsOf(settings, isBefore);
  const weight = (digits / runs / 10 ** scale) * factor;
  if (!design.scalesUnits) return `${grouped(weight, 0)} ${unit}`;
  const places = runs > 1 && factor === 1 ? scale + 1 : Math.max(scale, WEIGHT_PLACES);
  const rounded = Number(fixed(weight, places));
  const shown = unitToShow(rounded, unit);
  if (!shown) return `${grouped(weight, places)} ${unit}`;
  const amount = (rounded * shown.givenSize) / shown.size;
  return `${grouped(amount, amount < 10 ? 2 : Number(amount < 100))} ${shown.symbol}`;
}
