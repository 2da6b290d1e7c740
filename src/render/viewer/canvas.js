// The picture's size and theme, and the texts around its frames.
import { isInPage, part, pictureElement, setAttributes, svgElement } from './dom.js';
import { formatPercent } from './words.js';

/** @import { Viewer } from './viewer.js' */

/** These stay in sight when the page scrolls. */
const TOP_CONTROLS = ['unzoom', 'search', 'ignorecase', 'help'];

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
  for (const id of [...TOP_CONTROLS, 'details', 'matched']) {
    part(id).removeAttribute('visibility');
    pictureElement().append(part(id));
  }
  pictureElement().append(svgElement('rect', { id: 'selection' }));
}

/** @param {Viewer} viewer */
export function placeControls({ scene, settings }) {
  const wider = (scene?.width ?? settings.width) - settings.width;
  const lower = (scene?.bottom ?? settings.bottom) - settings.bottom;
  const scrolled = settings.classic
    ? 0
    : Math.max(-pictureElement().getBoundingClientRect().top, 0);
  /** @type {(id: string, x: number, y: number) => void} */
  const move = (id, x, y) => part(id)?.setAttribute('transform', `translate(${x} ${y})`);
  for (const id of TOP_CONTROLS) move(id, id === 'unzoom' ? 0 : wider, scrolled);
  move('title', wider / 2, 0);
  move('subtitle', wider / 2, 0);
  move('details', 0, lower);
  move('legend', 0, lower);
  move('matched', wider, lower);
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
  placeControls(viewer);
  paintSelection(viewer);
}
