// The picture's size and theme, and the texts around its frames.
import { MARGIN, isInPage, part, pictureElement, setAttributes, svgElement } from './dom.js';
import { formatPercent, formatPoints } from './words.js';

/** @import { Scene } from './scene.js' */
/** @import { Viewer } from './viewer.js' */

const RIGHT_CONTROLS = ['search', 'ignorecase', 'help'];

/** @param {Viewer} viewer */
export function wantedWidth({ settings }) {
  if (settings.classic) return settings.width;
  return Math.max(
    Math.floor(visualViewport ? visualViewport.width * visualViewport.scale : innerWidth),
    200,
  );
}

/** Shows the controls, which are hidden where no script runs, and lifts them above the frames. */
export function prepareCanvas() {
  for (const id of [...RIGHT_CONTROLS, 'unzoom', 'details', 'matched']) {
    part(id).removeAttribute('visibility');
    pictureElement().append(part(id));
  }
  pictureElement().append(svgElement('rect', { id: 'selection' }));
}

/** @type {(id: string, x: number, y: number) => void} */
const shiftPart = (id, x, y) => part(id).setAttribute('transform', `translate(${x} ${y})`);

/**
 * Shifts a part, and then moves and shrinks it as far as it takes to lie between two edges.
 * @param {string} id
 * @param {number[]} shift
 * @param {number[]} edges
 */
function fitPart(id, [x, y], [left, right]) {
  const box = part(id)?.getBBox();
  if (!box) return;
  const scale = Math.min(Math.max(right - left, 1) / box.width, 1);
  const start = Math.min(Math.max(box.x + x, left), right - box.width * scale);
  const middle = box.y + box.height / 2;
  part(id).setAttribute(
    'transform',
    `translate(${start} ${middle + y}) scale(${scale}) translate(${-box.x} ${-middle})`,
  );
}

/**
 * The controls and a chart's ruler stay in sight when the page scrolls.
 * @param {Viewer} viewer
 */
export function placeControls({ scene, settings }) {
  if (!scene || settings.classic) return;
  const scrolled = Math.max(-pictureElement().getBoundingClientRect().top, 0);
  for (const id of RIGHT_CONTROLS) shiftPart(id, scene.width - settings.width, scrolled);
  for (const id of ['unzoom', 'ruler']) shiftPart(id, 0, scrolled);
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function placeTexts({ settings }, { width, bottom }) {
  const [wider, lower] = [width - settings.width, bottom - settings.bottom];
  const margins = [MARGIN, width - MARGIN];
  shiftPart('details', 0, lower);
  shiftPart('matched', wider, lower);
  fitPart('legend', [0, lower], margins);
  if (settings.classic) return;
  const betweenControls = [
    2 * MARGIN + part('unzoom').getBBox().width,
    part('search').getBBox().x + wider - MARGIN,
  ];
  fitPart('title', [wider / 2, 0], betweenControls);
  fitPart('subtitle', [wider / 2, 0], margins);
}

/**
 * A focus or a hidden function changes what the strongest colours stand for.
 * @param {Viewer} viewer
 */
function paintLegend({ settings, view }) {
  if (settings.comparison === 'none' || settings.classic) return;
  const [less, , more] = part('legend').querySelectorAll('text');
  [less, more].forEach((text, isMore) => {
    text.dataset.given ??= text.textContent ?? '';
    text.textContent = view.calls.elements
      ? text.dataset.given
      : formatPoints(view, isMore ? view.largestChange : -view.largestChange);
  });
}

/**
 * What sets the view apart from the profile as it was drawn.
 * @param {Viewer} viewer
 */
export function describeView({ state }) {
  const parts = [
    state.focus && `${state.showsCallers ? 'Callers' : 'Callees'} of ${state.focus}`,
    state.hidden.length > 0 && `Hiding ${state.hidden.join(', ')}`,
    state.asRecorded && 'As recorded, without guesses',
  ];
  return parts.filter(Boolean).join(' · ');
}

/** @param {Viewer} viewer */
export function matchedText({ matches, view }) {
  return matches ? `Matched: ${formatPercent(matches.weight, view.whole, 1)}` : '';
}

/** @param {Viewer} viewer */
export function paintSelection({ scene, selected }) {
  const box = scene?.boxes.find(({ node }) => node === selected);
  const { x = 0, y = 0, width = 0, height = 0 } = box ?? {};
  setAttributes(part('selection'), { x, y, width, height });
}

/** @param {Viewer} viewer */
export function paintCanvas(viewer) {
  const { scene, settings, state } = viewer;
  const picture = pictureElement();
  if (scene) {
    // Alone in a window, the background reaches the bottom. Inside an object, it sets the size.
    const height = Math.max(
      scene.bottom + settings.footer,
      isInPage() || settings.classic || parent !== window ? 0 : innerHeight,
    );
    setAttributes(picture, { width: scene.width, height, viewBox: `0 0 ${scene.width} ${height}` });
  }
  document.documentElement.classList.toggle('rk-dark', state.dark);
  picture.classList.toggle('rk-rethemed', state.dark !== settings.dark);
  picture.classList.toggle('rk-classic', settings.classic);
  part('unzoom').style.display = state.zoom || state.range || describeView(viewer) ? '' : 'none';
  part('unzoom').textContent = state.zoom || state.range ? 'Reset Zoom' : 'Reset View';
  part('search').textContent = state.search ? 'Reset Search' : 'Search';
  part('ignorecase').classList.toggle('rk-on', state.ignoresCase);
  part('matched').textContent = matchedText(viewer);
  part('details').textContent = describeView(viewer);
  paintLegend(viewer);
  if (scene) placeTexts(viewer, scene);
  placeControls(viewer);
  paintSelection(viewer);
}
