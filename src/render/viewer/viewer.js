// Holds the state, and keeps all that follows from it up to date.
import { paintCanvas, paintSelection, wantedWidth } from './canvas.js';
import { isInPage } from './dom.js';
import { Overlay } from './overlay.js';
import { paintColors, paintScene } from './paint.js';
import { buildScene, samePlaceIn } from './scene.js';
import { scrollToBox, scrollToZoom, topOf } from './scroll.js';
import { findMatches } from './search.js';
import { StateSaver, shapeOf, stateFromUrl } from './state.js';
import { FunctionTable } from './table.js';
import { buildView } from './view.js';

/** @import { Scene } from './scene.js' */
/** @import { Settings } from './settings.js' */
/** @import { Source } from './source.js' */
/** @import { State } from './state.js' */

export const NO_NODE = -1;

export class Viewer {
  /**
   * @param {Settings} settings
   * @param {Source} source
   */
  constructor(settings, source) {
    this.settings = settings;
    this.source = source;
    this.state = stateFromUrl(settings);
    this.saver = new StateSaver(settings);
    this.view = buildView(source, settings, this.state);
    this.matches = findMatches(this);
    /** @type {Scene | null} Null while the frames are still the file's own. */
    this.scene = null;
    this.nodeOfFrame = new Map(this.view.calls.elements?.map((frame, node) => [frame, node]));
    this.hovered = NO_NODE;
    this.selected = NO_NODE;
    this.overlay = new Overlay();
    this.table = isInPage() ? new FunctionTable(this) : null;
  }

  /** The node that a command acts on. */
  target() {
    return [this.selected, this.hovered, this.state.zoom].find((node) => node !== NO_NODE) ?? 0;
  }

  /**
   * @param {Partial<State>} changes
   * @param {boolean} isNewStep Whether Back should undo just this.
   */
  change(changes, isNewStep = true) {
    const state = { ...this.state, ...changes };
    const view = this.viewOf(state);
    if (view !== this.view) Object.assign(state, samePlaceIn(view, state, this));
    // The browser keeps the scroll position of the step that is left, so that must come first.
    this.saver.save(state, isNewStep);
    this.enter(state, view);
  }

  /** @param {State} state */
  viewOf(state) {
    const isSame = shapeOf(state) === shapeOf(this.state);
    return isSame ? this.view : buildView(this.source, this.settings, state);
  }

  /** @param {State} state */
  enter(state, view = this.viewOf(state)) {
    const before = this.state;
    const isNewView = view !== this.view;
    [this.state, this.view] = [state, view];
    if (isNewView) this.hovered = this.selected = NO_NODE;
    const isNewSearch =
      isNewView || state.search !== before.search || state.ignoresCase !== before.ignoresCase;
    if (isNewSearch) this.matches = findMatches(this);
    const isSamePlace =
      !isNewView &&
      state.zoom === before.zoom &&
      state.range === before.range &&
      state.icicle === before.icicle;
    if (this.scene && isSamePlace) {
      paintColors(this, this.scene);
      this.showSurroundings();
    } else {
      this.redraw();
    }
    if (isNewSearch) this.table?.show();
    if (state.icicle !== before.icicle || !(isSamePlace || state.range)) scrollToZoom(this);
  }

  redraw() {
    if (!(this.view.geometry.width[this.state.zoom] > 0)) this.state.zoom = 0;
    const [bottom, scrolled] = [this.scene?.bottom, scrollY];
    this.scene = buildScene(this, wantedWidth(this));
    paintScene(this, this.scene);
    this.showSurroundings();
    // Flames grow upwards, so a change of height must not move their base on the screen.
    if (bottom && !this.state.icicle) scrollTo(scrollX, scrolled + this.scene.bottom - bottom);
  }

  showSurroundings() {
    paintCanvas(this);
    this.overlay.card.hidden = true;
    this.overlay.showSearch(this);
    this.overlay.followScroll();
  }

  /**
   * Marks a node, zooming to it if it cannot be seen, and shows its card.
   * @param {number} node
   */
  select(node) {
    this.selected = node;
    if (!this.scene) this.redraw();
    const findBox = () => this.scene?.boxes.find((box) => box.node === node && box.width >= 3);
    if (!findBox()) this.change({ zoom: node, range: null });
    paintSelection(this);
    const box = findBox();
    if (!box) return;
    scrollToBox(box);
    this.overlay.followScroll();
    this.overlay.showCard(this, node, { x: box.x - scrollX, y: topOf(box) });
  }
}
