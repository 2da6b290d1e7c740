// Holds the state, and keeps all that follows from it up to date.
import { paintCanvas, paintSelection, wantedWidth } from './canvas.js';
import { isInPage, pictureElement } from './dom.js';
import { Overlay } from './overlay.js';
import { paintColors, paintScene } from './paint.js';
import { buildScene } from './scene.js';
import { findMatches } from './search.js';
import { saveState, shapeOf, stateFromUrl } from './state.js';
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
    // A node's number means nothing in another tree, though a new order keeps most trees.
    const isSameTree = shapeOf({ ...state, byWeight: this.state.byWeight }) === shapeOf(this.state);
    if (!isSameTree || (!this.source.isWhole && shapeOf(state) !== shapeOf(this.state)))
      state.zoom = 0;
    this.enter(state);
    saveState(this.state, this.settings, isNewStep);
  }

  /** @param {State} state */
  enter(state) {
    const before = this.state;
    const isNewView = shapeOf(state) !== shapeOf(before);
    this.state = state;
    if (isNewView) {
      this.view = buildView(this.source, this.settings, state);
      this.hovered = this.selected = NO_NODE;
    }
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
    if (isNewView || state.icicle !== before.icicle) this.scrollToRoot();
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

  scrollToRoot() {
    const bottom = scrollY + pictureElement().getBoundingClientRect().bottom;
    if (!this.settings.classic) scrollTo(0, this.state.icicle ? 0 : bottom - innerHeight);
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
    const top = () => pictureElement().getBoundingClientRect().top + box.y;
    if (top() < 0 || top() + box.height > innerHeight) scrollBy(0, top() - innerHeight / 2);
    this.overlay.followScroll();
    this.overlay.showCard(this, node, { x: box.x - scrollX, y: top() });
  }
}
