// All that the user has chosen. It lives in the URL, so links carry it and Back undoes it.

/** @import { Settings } from './settings.js' */

/**
 * @typedef {object} State
 * @property {number} zoom A node of the view.
 * @property {number[] | null} range From and to, if a chart has been panned or zoomed in time.
 * @property {string} search
 * @property {boolean} ignoresCase
 * @property {string} focus A function's name, or ''.
 * @property {boolean} showsCallers
 * @property {string[]} hidden
 * @property {boolean} byWeight
 * @property {boolean} asRecorded
 * @property {boolean} icicle
 * @property {boolean} dark
 */

const SAVE_DELAY_MS = 350;
const SWITCHES = /** @type {const} */ ([
  ['ic', 'ignoresCase'],
  ['callers', 'showsCallers'],
  ['byweight', 'byWeight'],
  ['recorded', 'asRecorded'],
  ['icicle', 'icicle'],
  ['dark', 'dark'],
]);

/**
 * @param {Settings} settings
 * @returns {State}
 */
function initialState({ byWeight, icicle, dark }) {
  const plain = {
    zoom: 0,
    range: null,
    search: '',
    ignoresCase: false,
    focus: '',
    showsCallers: false,
  };
  return { ...plain, hidden: [], asRecorded: false, byWeight, icicle, dark };
}

/** @param {Settings} settings */
export function stateFromUrl(settings) {
  const query = new URLSearchParams(location.search);
  const state = initialState(settings);
  const range = (query.get('t') ?? '').split('_').map(Number);
  state.zoom = Math.max(parseInt(query.get('z') ?? '', 10) || 0, 0);
  state.range =
    range.length === 2 && range[0] < range[1] && range.every(Number.isFinite) ? range : null;
  state.search = query.get('s') ?? '';
  state.focus = query.get('focus') ?? '';
  state.hidden = query.getAll('hide');
  for (const [key, field] of SWITCHES) if (query.has(key)) state[field] = query.get(key) !== '0';
  return state;
}

/**
 * @param {State} state
 * @param {Settings} settings
 * @param {boolean} isNewStep Whether Back should return to the state before.
 */
function writeUrl(state, settings, isNewStep) {
  // Other parameters stay, since a signed link to an artifact needs its own.
  const url = new URL(location.href);
  const initial = initialState(settings);
  /** @type {(key: string, ...values: (string | number | undefined)[]) => void} */
  const put = (key, ...values) => {
    url.searchParams.delete(key);
    for (const value of values) if (value) url.searchParams.append(key, String(value));
  };
  put('x');
  put('y');
  put('z', state.zoom);
  put('t', state.range?.join('_'));
  put('s', state.search);
  put('focus', state.focus);
  put('hide', ...state.hidden);
  for (const [key, field] of SWITCHES)
    put(key, state[field] === initial[field] ? '' : String(Number(state[field])));
  if (url.href === location.href) return;
  try {
    history[isNewStep ? 'pushState' : 'replaceState'](null, '', url);
  } catch {
    // A sandboxed frame has no URL to change. The state then lasts as long as the page.
  }
}

/** Browsers stop a page that changes its URL many times a second, as a drag would. */
export class StateSaver {
  /** @param {Settings} settings */
  constructor(settings) {
    this.settings = settings;
    /** @type {State | null} */
    this.unsaved = null;
    addEventListener('popstate', () => (this.unsaved = null));
  }

  /**
   * @param {State} state
   * @param {boolean} isNewStep
   */
  save(state, isNewStep) {
    if (isNewStep) {
      this.flush();
      writeUrl(state, this.settings, true);
      return;
    }
    if (!this.unsaved) setTimeout(() => this.flush(), SAVE_DELAY_MS);
    this.unsaved = state;
  }

  flush() {
    if (this.unsaved) writeUrl(this.unsaved, this.settings, false);
    this.unsaved = null;
  }
}

/**
 * The same for all states that have the same view.
 * @param {State} state
 */
export function shapeOf({ focus, showsCallers, hidden, byWeight, asRecorded }) {
  return JSON.stringify([focus, showsCallers, hidden, byWeight, asRecorded]);
}

/**
 * There a frame's children are its callers, and what they leave over is not its own weight.
 * @param {State} state
 */
export function isAmongCallers({ focus, showsCallers }) {
  return focus !== '' && showsCallers;
}
