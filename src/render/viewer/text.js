// How much room text takes, counted in the cells of a font with one width: src/layout/text.c.
import { MEASURES } from './settings.js';

/** @import { Settings } from './settings.js' */

/** East Asian letters and emoji. */
const WIDE = /[\u2e80-\ud7a3\uff01-\uff60\u{1f300}-\u{10ffff}]/u;

/**
 * @param {Settings} settings
 * @param {string} text
 */
export function cellsIn({ design }, text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text].reduce((cells, each) => cells + (WIDE.test(each) ? design.wideCells : 1), 0);
}

/**
 * The text, or as much of its start as fits together with a mark.
 * @param {Settings} settings
 * @param {string} text
 * @param {number} room
 */
export function fitted(settings, text, room) {
  if (cellsIn(settings, text) <= room) return text;
  let left = room - cellsIn(settings, settings.design.cutMark);
  let end = 0;
  for (const character of text) {
    left -= cellsIn(settings, character);
    if (left < 0) break;
    end += character.length;
  }
  return text.slice(0, end) + settings.design.cutMark;
}

/**
 * @param {Settings} settings
 * @param {string} text
 */
export function captionWidth(settings, text) {
  return cellsIn(settings, text) * settings.fontSize * MEASURES.CAPTION_WIDTH;
}

/**
 * @param {Settings} settings
 * @param {number} width
 */
export function captionRoom({ fontSize }, width) {
  return Math.floor(Math.max(width / (fontSize * MEASURES.CAPTION_WIDTH), 2));
}

/**
 * How many cells a label has in a box of that width.
 * @param {Settings} settings
 * @param {number} width
 */
export function labelCells({ design, fontSize, fontWidth }, width) {
  return Math.floor((width - design.labelPadding) / (fontSize * fontWidth));
}
