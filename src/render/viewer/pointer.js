// Hovering, clicking, tapping, and dragging a chart.
import { describeView, paintSelection } from './canvas.js';
import { frameCard, laneCard } from './card.js';
import { COMMANDS, moveInTime, runCommand, showPanel } from './commands.js';
import { part, pictureElement, svgElement } from './dom.js';
import { MEASURES } from './settings.js';
import { NO_NODE } from './viewer.js';
import { tooltipOf } from './words.js';

/** @import { Point } from './overlay.js' */
/** @import { Viewer } from './viewer.js' */

const LEAST_DRAG = 4;

/** @type {(event: MouseEvent) => Point} */
const pointOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });

/**
 * The frame, or the strip with a lane's name, at a point of the window.
 * @param {Viewer} viewer
 * @param {Point | null} point
 */
function findAt(
  { boxOfFrame, scene, view },
  point,
  target = point && document.elementFromPoint(point.x, point.y),
) {
  const frame = target?.closest('#frames > *');
  const drawn = frame && (boxOfFrame.get(frame)?.node ?? view.calls.elements?.indexOf(frame));
  if (frame || !point || target !== part('canvas'))
    return { node: drawn ?? NO_NODE, strip: undefined, target };
  // Small frames and strips are not elements, so they are found by their places.
  const { left, top } = pictureElement().getBoundingClientRect();
  const [x, y] = [point.x - left, point.y - top];
  /** @param {{y: number, height: number}} place */
  const isInRow = (place) => y >= place.y && y < place.y + place.height;
  const box = scene?.boxes.find((each) => isInRow(each) && x >= each.x && x < each.x + each.width);
  return { node: box?.node ?? NO_NODE, strip: scene?.strips.find(isInRow), target };
}

/**
 * @param {Viewer} viewer
 * @param {MouseEvent} event
 */
function findTarget(viewer, event) {
  return findAt(viewer, pointOf(event), event.target instanceof Element ? event.target : null);
}

/** @param {Viewer} viewer */
function listenForHover(viewer) {
  const { overlay, settings } = viewer;
  // An empty title on the box keeps the browser's own tooltip from covering the card.
  const silence = svgElement('title');
  /** @param {Point | null} point */
  const hover = (point) => {
    const { node, strip, target } = findAt(viewer, point);
    if (node !== NO_NODE && node !== viewer.hovered) viewer.selected = NO_NODE;
    [viewer.pointer, viewer.hovered] = [point, node];
    paintSelection(viewer);
    part('details').textContent =
      node === NO_NODE ? describeView(viewer) : `${settings.nameType} ${tooltipOf(viewer, node)}`;
    overlay.card.hidden = true;
    if (!point || !settings.design.explains || !overlay.panel.hidden) return;
    if (target?.matches('#frames rect') && silence.parentNode !== target) target.append(silence);
    if (strip) overlay.showCard(laneCard(viewer, strip), point);
    else if (node !== NO_NODE) overlay.showCard(frameCard(viewer, node), point);
  };
  pictureElement().addEventListener('pointermove', (event) => {
    if (event.pointerType !== 'touch') hover(pointOf(event));
  });
  pictureElement().addEventListener('pointerleave', (event) => {
    if (event.pointerType !== 'touch') hover(null);
  });
  // Scrolling brings another frame under a pointer that has not moved.
  addEventListener('scroll', () => {
    if (viewer.pointer) hover(viewer.pointer);
    else viewer.showSelectedCard();
  });
}

/**
 * @param {Viewer} viewer
 * @returns {() => boolean} Whether the last press moved the chart.
 */
function listenForMovesInTime(viewer) {
  const picture = pictureElement();
  const rowsWidth = () => picture.getBoundingClientRect().width - 2 * MEASURES.MARGIN;
  let lastX = NaN;
  let hasDragged = false;
  picture.addEventListener('pointerdown', (event) => {
    const isOnChart =
      viewer.view.isChart && event.button === 0 && event.target instanceof SVGElement;
    [lastX, hasDragged] = [isOnChart && event.isPrimary ? event.clientX : NaN, false];
  });
  addEventListener('pointermove', (event) => {
    if (!event.buttons) lastX = NaN;
    if (!(Math.abs(event.clientX - lastX) >= (hasDragged ? 1 : LEAST_DRAG))) return;
    moveInTime(viewer, { pan: (lastX - event.clientX) / rowsWidth() });
    [lastX, hasDragged] = [event.clientX, true];
  });
  /** @param {WheelEvent} event */
  const turn = (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    const pans = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!viewer.view.isChart || !(zooms || pans)) return;
    event.preventDefault();
    const left = picture.getBoundingClientRect().left + MEASURES.MARGIN;
    moveInTime(
      viewer,
      zooms
        ? { factor: Math.exp(event.deltaY / 300), about: (event.clientX - left) / rowsWidth() }
        : { pan: (event.deltaX || event.deltaY) / rowsWidth() },
    );
  };
  picture.addEventListener('wheel', turn, { passive: false });
  return () => hasDragged;
}

/**
 * A finger cannot hover, so its first tap on a frame shows the card, and its second zooms.
 * @param {Viewer} viewer
 * @param {MouseEvent} event
 */
function answerClick(viewer, event) {
  const { node, strip, target } = findTarget(viewer, event);
  if (strip && viewer.settings.flattensRows) viewer.toggleLanes([strip.lane]);
  if (target === part('canvas') && node === NO_NODE) viewer.markNode(NO_NODE);
  if (node === NO_NODE) return;
  // A link is followed, unless Ctrl asks for the zoom.
  if (target?.closest('a') && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  if (viewer.isTouched && viewer.selected !== node) viewer.markNode(node);
  else runCommand(viewer, COMMANDS.zoom, node);
}

/** @param {Viewer} viewer */
export function listenToPointer(viewer) {
  const hasDragged = listenForMovesInTime(viewer);
  listenForHover(viewer);
  pictureElement().addEventListener('click', (event) => {
    if (hasDragged()) event.preventDefault();
    else answerClick(viewer, event);
  });
  pictureElement().addEventListener('contextmenu', (event) => {
    const { node } = findTarget(viewer, event);
    if (event.shiftKey || node === NO_NODE) return;
    event.preventDefault();
    showPanel(viewer, node, pointOf(event));
  });
  addEventListener('pointerdown', ({ target, pointerType }) => {
    viewer.isTouched = pointerType === 'touch';
    if (!(target instanceof Node && viewer.overlay.panel.contains(target)))
      viewer.overlay.panel.hidden = true;
  });
}
