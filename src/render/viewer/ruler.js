// A chart's ruler.
import { MARGIN, part, svgElement } from './dom.js';
import { grouped, unitsOf } from './words.js';

/** @import { Scene } from './scene.js' */
/** @import { Viewer } from './viewer.js' */

const PIXELS_PER_TICK = 110;

/**
 * The least of 1, 2 or 5 times a power of ten that is not below `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
}

/**
 * All ticks are in one unit, and round in it.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
export function paintRuler({ settings, view }, { from, to, width }) {
  const ruler = part('ruler');
  ruler.replaceChildren();
  if (!view.isChart || settings.classic) return;
  const pixels = (width - 2 * MARGIN) / (to - from);
  const least = Math.max(PIXELS_PER_TICK / pixels, 1);
  const units = unitsOf(settings);
  const { symbol, size } = units.findLast((unit) => unit.size <= 2 * least) ?? units[0];
  const step = roundStep(least / size);
  const first = Math.ceil(from / size / step);
  for (let i = 0; i < width / PIXELS_PER_TICK; i++) {
    const amount = (first + i) * step;
    const x = Math.round(MARGIN + (amount * size - from) * pixels);
    if (x >= width - MARGIN) break;
    ruler.append(svgElement('rect', { x, y: settings.top - 16, width: 1, height: 12 }));
    const place = { x: x + 4, y: settings.top - 8, 'font-size': settings.fontSize };
    const label = `${grouped(amount, Math.max(-Math.floor(Math.log10(step)), 0))} ${symbol}`;
    if (x + PIXELS_PER_TICK * 0.75 < width) ruler.append(svgElement('text', place, label));
  }
}
