// The picture's size and theme, and the texts around its frames.
import { htmlElement, isInPage, part, pictureElement, setAttributes, svgElement } from './dom.js';
import { placeLaneNames } from './lanes.js';
import { describeMatches } from './search.js';
import { MEASURES, TABLES } from './settings.js';
import { counted } from './units.js';

/** @import { Scene } from './scene.js' */
/** @import { Settings } from './settings.js' */
/** @import { Viewer } from './viewer.js' */

const RIGHT_CONTROLS = ['search', 'ignorecase', 'help'];

/** Where a finger is the pointer, the dock's buttons take this much room below the picture. */
const DOCK_HEIGHT = 52;

/** @param {Viewer} viewer */
export function wantedWidth({ settings }) {
  if (!settings.fillsWindow) return settings.width;
  const width = visualViewport ? visualViewport.width * visualViewport.scale : innerWidth;
  return Math.max(Math.floor(width + 0.01), 200);
}

/**
 * Shows the controls, which are hidden where no script runs, and lifts them above the frames.
 * @param {Settings} settings
 */
export function prepareCanvas({ fillsWindow }) {
  const picture = pictureElement();
  for (const id of [...RIGHT_CONTROLS, 'unzoom', 'details', 'matched']) {
    part(id).removeAttribute('visibility');
    picture.append(part(id));
  }
  picture.append(svgElement('rect', { id: 'selection' }));
  picture.classList.toggle('rk-fixed', !fillsWindow);
  // The viewer states the share of whatever is searched for now.
  document.querySelector('#legend > #search-share')?.remove();
  // Without this, a phone lays a document out for a wide screen, and then shrinks it.
  const content = 'width=device-width, initial-scale=1, minimum-scale=1';
  if (fillsWindow) picture.append(htmlElement('meta', { name: 'viewport', content }));
}

/** @type {(id: string, x: number, y: number) => void} */
const shiftPart = (id, x, y) => part(id).setAttribute('transform', `translate(${x} ${y})`);

/**
 * Shifts an element, and then moves and shrinks it as far as it takes to lie between two edges.
 * @param {SVGGraphicsElement} element
 * @param {number[]} shift
 * @param {number[]} edges
 */
function fitBetween(element, [x, y], [left, right]) {
  const box = element.getBBox();
  const scale = Math.min(Math.max(right - left, 1) / box.width, 1);
  const start = Math.min(Math.max(box.x + x, left), right - box.width * scale);
  const middle = box.y + box.height / 2;
  element.setAttribute(
    'transform',
    `translate(${start} ${middle + y}) scale(${scale}) translate(${-box.x} ${-middle})`,
  );
}

/**
 * The controls, a chart's ruler and the names of its lanes stay in sight when the page scrolls.
 * @param {Viewer} viewer
 */
export function placeControls(viewer) {
  const { scene, settings } = viewer;
  if (!scene || !settings.fillsWindow) return;
  const scrolled = Math.max(-pictureElement().getBoundingClientRect().top, 0);
  for (const id of RIGHT_CONTROLS) shiftPart(id, scene.width - settings.width, scrolled);
  shiftPart('unzoom', 0, scrolled);
  // The ruler rises until it is just below the controls.
  const rise = settings.top - Number(part('unzoom').getAttribute('y')) - 2.5 * settings.fontSize;
  shiftPart('ruler', 0, Math.max(scrolled - rise, 0));
  placeLaneNames(viewer);
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function placeTexts({ settings }, { width, bottom }) {
  const { MARGIN } = MEASURES;
  const [wider, lower] = [width - settings.width, bottom - settings.bottom];
  const margins = [MARGIN, width - MARGIN];
  shiftPart('details', 0, lower);
  shiftPart('matched', wider, lower);
  fitBetween(part('legend'), [0, lower], margins);
  if (!settings.fillsWindow) return;
  const [unzoom, search] = ['unzoom', 'search'].map((id) =>
    getComputedStyle(part(id)).display === 'none' ? null : part(id).getBBox(),
  );
  const betweenControls = [
    unzoom ? 2 * MARGIN + unzoom.width : MARGIN,
    search ? search.x + wider - MARGIN : width - MARGIN,
  ];
  /** @type {NodeListOf<SVGTextElement>} */
  const headings = document.querySelectorAll('svg#rekindle > text[text-anchor="middle"]');
  for (const text of headings)
    fitBetween(text, [wider / 2, 0], text.id === 'title' ? betweenControls : margins);
}

/**
 * What this drawing leaves out, and how to see it.
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function describeShortening({ source, state, view }, { bands, rows }) {
  const leftOut = state.showsAllLanes ? 0 : view.lanes.filter((lane) => lane.isLeftOut).length;
  const flatRows = rows.flat().filter((row) => row.isFlat).length;
  const parts = [
    leftOut && `${counted(leftOut, 'thread')} left out${source.isWhole ? ' (a shows all)' : ''}`,
    bands.size && `${counted(bands.size, 'band')} of recursion`,
    flatRows && `${counted(flatRows, 'row')} drawn flat`,
  ].filter(Boolean);
  const advice = bands.size || flatRows ? ' Zoom in, or press e, to see every frame.' : '';
  return parts.length ? `Shortened: ${parts.join('; ')}.${advice}` : '';
}

/**
 * What sets the view apart from the profile as it was drawn.
 * @param {Viewer} viewer
 */
export function describeView({ state, view }) {
  const parts = [
    view.isFocused && `${state.showsCallers ? 'Callers' : 'Callees'} of ${state.focus}`,
    state.focus && !view.isFocused && `No function is called ${state.focus}, so all are shown`,
    state.hidden.length > 0 && `Hiding ${state.hidden.join(', ')}`,
    state.asRecorded && 'As recorded, without guesses',
  ];
  return parts.filter(Boolean).join(TABLES.separator);
}

/** @param {Viewer} viewer */
export function paintSelection(viewer) {
  const { x = 0, y = 0, width = 0, height = 0 } = viewer.selectedBox() ?? {};
  setAttributes(part('selection'), { x, y, width, height });
}

/** @param {Viewer} viewer */
function paintTheme({ settings, state, view }) {
  const { classList, style } = document.documentElement;
  for (const [name, color] of Object.entries(settings.design[state.dark ? 'onDark' : 'onLight']))
    style.setProperty(`--rk-${name}`, color);
  classList.toggle('rk-dark', state.dark);
  pictureElement().classList.toggle('rk-rethemed', state.dark !== settings.dark);
  pictureElement().classList.toggle('rk-chart', view.isChart);
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function sizeCanvas({ settings }, { width, bottom }) {
  const dock = settings.fillsWindow && matchMedia('(pointer: coarse)').matches ? DOCK_HEIGHT : 0;
  // Alone in a window, the background reaches the bottom. Inside an object, it sets the size.
  const isAlone = settings.fillsWindow && !isInPage() && parent === window;
  const height = Math.max(bottom + settings.footer + dock, isAlone ? innerHeight : 0);
  setAttributes(pictureElement(), { width, height, viewBox: `0 0 ${width} ${height}` });
}

/** @param {Viewer} viewer */
export function paintCanvas(viewer) {
  const { matches, scene, state } = viewer;
  if (scene) sizeCanvas(viewer, scene);
  paintTheme(viewer);
  part('unzoom').style.display = state.zoom || state.range || describeView(viewer) ? '' : 'none';
  part('unzoom').textContent = state.zoom || state.range ? 'Reset Zoom' : 'Reset View';
  part('search').textContent = matches ? 'Reset Search' : 'Search';
  part('ignorecase').classList.toggle('rk-on', state.ignoresCase);
  part('matched').textContent = describeMatches(viewer);
  part('details').textContent = describeView(viewer);
  const remark = document.querySelector('#legend > #shortened');
  if (scene && remark) remark.textContent = describeShortening(viewer, scene);
  if (scene) placeTexts(viewer, scene);
  placeControls(viewer);
  paintSelection(viewer);
}
