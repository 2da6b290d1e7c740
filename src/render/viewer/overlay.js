// What floats above the picture: the hover card, the search bar and the panel of commands.
import { matchedText } from './canvas.js';
import { htmlElement, isInPage, pictureElement, setAttributes, svgElement } from './dom.js';
import { counted, factsOf, nameOf } from './words.js';

/** @import { Viewer } from './viewer.js' */

/** @typedef {{x: number, y: number}} Point In the window. */

/**
 * @param {string} id
 * @param {string} text
 * @param {string} hint
 */
function barButton(id, text, hint) {
  return htmlElement('button', { id, title: hint, 'aria-label': hint }, text);
}

export class Overlay {
  constructor() {
    this.card = htmlElement('div', { id: 'rk-card', class: 'rk-box', hidden: '' });
    this.panel = htmlElement('div', { id: 'rk-panel', class: 'rk-box', hidden: '', role: 'menu' });
    this.input = /** @type {HTMLInputElement} */ (
      htmlElement('input', {
        id: 'rk-input',
        placeholder: 'Regular expression',
        'aria-label': 'Search',
        spellcheck: 'false',
      })
    );
    this.count = htmlElement('span', { id: 'rk-count' });
    this.buttons = {
      ignoreCase: barButton('rk-case', 'ic', 'Ignore case'),
      previousMatch: barButton('rk-previous', '‹', 'Previous match'),
      nextMatch: barButton('rk-next', '›', 'Next match'),
      clearSearch: barButton('rk-close', '×', 'End the search'),
    };
    this.bar = htmlElement(
      'div',
      { id: 'rk-bar', class: 'rk-box', hidden: '' },
      this.input,
      this.count,
      ...Object.values(this.buttons),
    );
    const layer = htmlElement('div', { id: 'rk-overlay' }, this.bar, this.card, this.panel);
    // An SVG document has no fixed positions, so there the layer is moved along as it scrolls.
    this.holder = isInPage() ? null : svgElement('foreignObject', { 'pointer-events': 'none' });
    (this.holder ?? document.body).append(layer);
    if (this.holder) pictureElement().append(this.holder);
  }

  /** The part of the window that things can be shown in. */
  room() {
    const picture = pictureElement().getBoundingClientRect();
    return this.holder
      ? { x: Math.min(innerWidth, picture.right), y: Math.min(innerHeight, picture.bottom) }
      : { x: innerWidth, y: innerHeight };
  }

  followScroll() {
    const room = this.room();
    if (this.holder)
      setAttributes(this.holder, {
        x: scrollX,
        y: scrollY,
        width: Math.max(room.x, 0),
        height: Math.max(room.y, 0),
      });
  }

  /**
   * @param {HTMLElement} box
   * @param {Point} point
   */
  showNear(box, { x, y }) {
    const room = this.room();
    box.hidden = false;
    box.style.left = '0';
    const below = y + 18 + box.offsetHeight <= room.y;
    box.style.left = `${Math.max(Math.min(x + 12, room.x - box.offsetWidth - 20), 0)}px`;
    box.style.top = `${Math.max(below ? y + 18 : y - 12 - box.offsetHeight, 0)}px`;
  }

  /**
   * @param {Viewer} viewer
   * @param {number} node
   * @param {Point} point
   */
  showCard(viewer, node, point) {
    const facts = factsOf(viewer, node).flatMap(([heading, value]) => [
      htmlElement('dt', {}, heading),
      htmlElement('dd', {}, value),
    ]);
    this.card.replaceChildren(
      htmlElement('strong', {}, nameOf(viewer, node)),
      htmlElement('dl', {}, ...facts),
    );
    this.showNear(this.card, point);
  }

  /** @param {Viewer} viewer */
  showSearch(viewer) {
    const { matches, state } = viewer;
    if (this.input.value !== state.search) this.input.value = state.search;
    this.bar.hidden = !state.search && document.activeElement !== this.input;
    this.count.textContent = matches
      ? `${matchedText(viewer)} in ${counted(matches.nodes.length, 'place')}`
      : '';
    this.buttons.ignoreCase.setAttribute('aria-pressed', String(state.ignoresCase));
  }

  openSearch() {
    this.bar.hidden = false;
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  closeSearch() {
    this.input.blur();
    this.bar.hidden = true;
  }
}
