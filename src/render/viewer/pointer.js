// Hovering, clicking, and dragging a chart.
import { describeView, paintSelection } from './canvas.js';
import { COMMANDS, moveInTime, runCommand, showPanel } from './commands.js';
import { MARGIN, part, pictureElement, svgElement } from './dom.js';
import { NO_NODE } from './viewer.js';
import { tooltipOf } from './words.js';

/** @import { Viewer } from './viewer.js' */

const LEAST_DRAG = 4;

/**
 * @param {Viewer} viewer
 * @param {MouseEvent} event
 */
function nodeAt({ nodeOfFrame, scene }, { target, clientX, clientY }) {
  const frame = target instanceof Element ? target.closest('#frames > *') : null;
  if (frame) return nodeOfFrame.get(frame) ?? NO_NODE;
  if (target !== part('canvas')) return NO_NODE;
  // Small frames are not elements, so they are found by their places.
  const { left, top } = pictureElement().getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top];
  const found = scene?.boxes.find(
    (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
  );
  return found?.node ?? NO_NODE;
}

/** @param {Viewer} viewer */
function listenForHover(viewer) {
  const { overlay, settings } = viewer;
  // An empty title on the box keeps the browser's own tooltip from covering the card.
  const silence = svgElement('title');
  /** @param {MouseEvent} event */
  const hover = (event) => {
    const node = event.type === 'mouseleave' ? NO_NODE : nodeAt(viewer, event);
    if (node !== NO_NODE && node !== viewer.hovered) viewer.selected = NO_NODE;
    viewer.hovered = node;
    paintSelection(viewer);
    part('details').textContent =
      node === NO_NODE ? describeView(viewer) : `${settings.nameType} ${tooltipOf(viewer, node)}`;
    if (node === NO_NODE || settings.classic || !overlay.panel.hidden) {
      overlay.card.hidden = true;
      return;
    }
    if (
      event.target instanceof SVGRectElement &&
      event.target.matches('#frames *') &&
      silence.parentNode !== event.target
    )
      event.target.append(silence);
    overlay.showCard(viewer, node, { x: event.clientX, y: event.clientY });
  };
  pictureElement().addEventListener('mousemove', hover);
  pictureElement().addEventListener('mouseleave', hover);
}

/**
 * @param {Viewer} viewer
 * @returns {() => boolean} Whether the last press moved the chart.
 */
function listenForMovesInTime(viewer) {
  const picture = pictureElement();
  const rowsWidth = () => picture.getBoundingClientRect().width - 2 * MARGIN;
  let lastX = NaN;
  let hasDragged = false;
  picture.addEventListener('mousedown', (event) => {
    const isOnChart =
      viewer.view.isChart && event.button === 0 && event.target instanceof SVGElement;
    [lastX, hasDragged] = [isOnChart ? event.clientX : NaN, false];
  });
  addEventListener('mousemove', (event) => {
    if (!event.buttons) lastX = NaN;
    if (!(Math.abs(event.clientX - lastX) >= (hasDragged ? 1 : LEAST_DRAG))) return;
    moveInTime(viewer, { pan: (lastX - event.clientX) / rowsWidth() });
    [lastX, hasDragged] = [event.clientX, true];
  });
  /** @param {WheelEvent} event */
  const turn = (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    if (
      !viewer.view.isChart ||
      !(zooms || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
    )
      return;
    event.preventDefault();
    const about = (event.clientX - picture.getBoundingClientRect().left - MARGIN) / rowsWidth();
    moveInTime(
      viewer,
      zooms
        ? { factor: Math.exp(event.deltaY / 300), about }
        : { pan: (event.deltaX || event.deltaY) / rowsWidth() },
    );
  };
  picture.addEventListener('wheel', turn, { passive: false });
  return () => hasDragged;
}

/** @param {Viewer} viewer */
export function listenToPointer(viewer) {
  const hasDragged = listenForMovesInTime(viewer);
  listenForHover(viewer);
  pictureElement().addEventListener('click', (event) => {
    const node = nodeAt(viewer, event);
    if (node === NO_NODE) return;
    // A link is followed, unless Ctrl asks for the zoom.
    const isLink = event.target instanceof Element && event.target.closest('a');
    if (isLink && !event.ctrlKey && !event.metaKey && !hasDragged()) return;
    event.preventDefault();
    if (!hasDragged()) runCommand(viewer, COMMANDS.zoom, node);
  });
  pictureElement().addEventListener('contextmenu', (event) => {
    if (event.shiftKey || nodeAt(viewer, event) === NO_NODE) return;
    event.preventDefault();
    showPanel(viewer, nodeAt(viewer, event), { x: event.clientX, y: event.clientY });
  });
  addEventListener('mousedown', ({ target }) => {
    if (!(target instanceof Node && viewer.overlay.panel.contains(target)))
      viewer.overlay.panel.hidden = true;
  });
}
