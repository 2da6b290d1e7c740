// A chart's ruler, and the one unit in which the chart gives its times: src/layout/ruler.c.
import { part, svgElement } from './dom.js';
import { MEASURES } from './settings.js';
import { captionWidth } from './text.js';
import { formatSide, grouped, runsOf, unitToShow } from './units.js';

/** @import { Scene } from './scene.js' */
/** @import { Axis } from './settings.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * @typedef {object} Ruler
 * @property {string} symbol
 * @property {number} digits How far along the axis one of that unit is.
 * @property {number} step From tick to tick, along the axis.
 */

const TICK_HEIGHT = 4;
const SIGNIFICANT_DIGITS = 4;
const MOST_PLACES = 9;

/**
 * The least of 1, 2 or 5 times a power of ten that is not below `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => least / power <= multiple) ?? 10);
}

/**
 * A time is never shown in minutes or hours, whose decimals nobody can read.
 * @param {Axis} axis
 * @param {number} length
 */
function unitOfLength({ unit, digits }, length) {
  const {
    symbol = unit,
    size = 1,
    givenSize = 1,
  } = unitToShow(length / digits, unit, 'seconds') ?? {};
  return { symbol, digits: (digits * size) / givenSize };
}

/**
 * @param {Axis} axis
 * @param {number} pixels For each unit of the axis.
 * @returns {Ruler}
 */
export function chooseRuler(axis, pixels) {
  // Weights are whole numbers of digits, but a time may fall between two.
  const least = Math.max(axis.tickWidth / pixels, axis.ticks ? 0 : 1);
  const unit = unitOfLength(axis, 2 * least);
  return { ...unit, step: roundStep(least / unit.digits) * unit.digits };
}

/**
 * A place or a length on the axis, with the decimals that a length of `detail` needs.
 * @param {{symbol: string, digits: number}} ruler
 * @param {number} amount
 */
export function onAxis({ symbol, digits }, amount, detail = amount) {
  const places = detail > 0 ? SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(detail / digits)) : 0;
  return `${grouped(amount / digits, Math.min(Math.max(places, 0), MOST_PLACES))} ${symbol}`;
}

/**
 * A weight, in the ruler's unit if it is a time along that.
 * @param {Viewer} viewer
 * @param {number} digits
 */
export function formatWeight({ scene, settings }, digits, isBefore = false) {
  return scene?.ruler && settings.axis.wordsWeights
    ? onAxis(scene.ruler, digits / runsOf(settings, isBefore))
    : formatSide(settings, digits, isBefore);
}

/**
 * Deep in a long recording, whole times would be long and all alike. So only the first is whole.
 * @param {Axis} axis
 * @param {Ruler} ruler
 * @param {number} first In steps from the recording's start.
 * @param {number} tick
 */
function wordTick(axis, ruler, first, tick) {
  const { step } = ruler;
  if (first < MEASURES.MOST_WHOLE_STEPS) return onAxis(ruler, (first + tick) * step, step);
  if (tick) return `+${onAxis(ruler, tick * step, step)}`;
  return onAxis(unitOfLength(axis, first * step), first * step, step);
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
export function paintRuler({ settings }, { from, to, pixels, ruler, width }) {
  const { axis } = settings;
  part('ruler').replaceChildren();
  if (!ruler) return;
  const baseline = settings.top - 2 * TICK_HEIGHT;
  const mark = { y: baseline - 2 * TICK_HEIGHT, width: 1, height: 3 * TICK_HEIGHT };
  part('ruler').append(svgElement('rect', { ...mark, width, class: 'rk-backing' }));
  const first = Math.ceil((axis.origin + from) / ruler.step - 1e-9);
  for (let tick = 0, freeFrom = 0; tick < width; tick++) {
    const along = (first + tick) * ruler.step - axis.origin;
    if (along >= to) break;
    const x = MEASURES.MARGIN + (along - from) * pixels;
    if (x < freeFrom) continue;
    part('ruler').append(svgElement('rect', { ...mark, x: Math.round(x) }));
    const label = wordTick(axis, ruler, first, tick);
    const end = x + TICK_HEIGHT + captionWidth(settings, label);
    if (Math.max(end, x + 0.75 * axis.tickWidth) >= width) continue;
    freeFrom = end + TICK_HEIGHT;
    const place = { x: x + TICK_HEIGHT, y: baseline, 'font-size': settings.fontSize };
    part('ruler').append(svgElement('text', place, label));
  }
}
