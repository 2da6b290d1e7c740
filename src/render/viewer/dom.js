// Making and finding elements, in an SVG document as in an HTML one.

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
export function setAttributes(element, attributes) {
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
export function svgElement(name, attributes = {}, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  setAttributes(element, attributes);
  if (text) element.textContent = text;
  return element;
}

/**
 * Strings among the children become text, never markup.
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function htmlElement(name, attributes = {}, ...children) {
  const element = document.createElementNS('http://www.w3.org/1999/xhtml', name);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * One of the elements that every picture has. A frame may have been given the same id.
 * @param {string} id
 */
export function part(id) {
  return /** @type {SVGGraphicsElement} */ (document.querySelector(`svg#rekindle > #${id}`));
}

export function pictureElement() {
  return /** @type {SVGSVGElement} */ (document.querySelector('svg#rekindle'));
}

/** Whether the picture is inside our HTML page, and not a document of its own. */
export function isInPage() {
  return pictureElement().parentNode !== document;
}

/**
 * Moves the keyboard's focus to the next or the previous of some buttons, and stops at the ends.
 * @param {NodeListOf<HTMLElement>} buttons
 * @param {number} direction
 */
export function focusNeighbour(buttons, direction) {
  const at = [...buttons].findIndex((button) => button === document.activeElement);
  buttons[Math.min(Math.max(at + direction, 0), buttons.length - 1)]?.focus();
}

/**
 * One element for any number of rectangles.
 * @param {Rectangle[]} rectangles
 * @param {Record<string, string | number>} attributes
 */
export function pathElement(rectangles, attributes) {
  let d = '';
  for (const { x, y, width, height } of rectangles) {
    const [left, across] = [x, width].map((pixels) => Math.round(pixels * 100) / 100);
    if (across > 0 && height > 0) d += `M${left} ${y}h${across}v${height}h${-across}z`;
  }
  return svgElement('path', { ...attributes, d });
}
