// All that the user has chosen. It lives in the URL, so links carry it and Back undoes it.

/** @import { Settings } from './settings.js' */

/**
 * @typedef {object} State
 * @property {number} zoom A node of the view.
 * @property {number[] | null} range From and to, if a chart has been panned or zoomed in time.
 * @property {string} search
 * @property {boolean} ignoresCase
 * @property {string} picked The function whose row of the table was chosen, or ''.
 * @property {string} focus A function's name, or ''.
 * @property {boolean} showsCallers
 * @property {string[]} hidden
 * @property {number[]} openLanes Those that have all their rows at full height.
 * @property {boolean} showsAllLanes
 * @property {boolean} byWeight
 * @property {boolean} asRecorded
 * @property {boolean} icicle
 * @property {boolean} dark
 */

const SAVE_DELAY_MS = 350;
const SWITCHES = /** @type {const} */ ([
  ['ic', 'ignoresCase'],
  ['callers', 'showsCallers'],
  ['threads', 'showsAllLanes'],
  ['byweight', 'byWeight'],
  ['recorded', 'asRecorded'],
  ['icicle', 'icicle'],
  ['dark', 'dark'],
]);

/**
 * @param {Settings} settings
 * @returns {State}
 */
function initialState({ byWeight, icicle, dark, search }) {
  const place = { zoom: 0, range: null, openLanes: [], showsAllLanes: false };
  const shape = { focus: '', showsCallers: false, hidden: [], asRecorded: false, byWeight };
  return { ...place, ...shape, search, ignoresCase: false, picked: '', icicle, dark };
}

/** A "+" is a plus sign here, as patterns need it, and not the space of a submitted form. */
export function urlQuery() {
  return new URLSearchParams(location.search.replaceAll('+', '%2B'));
}

/** @param {Settings} settings */
export function stateFromUrl(settings) {
  const query = urlQuery();
  const state = initialState(settings);
  const range = (query.get('t') ?? '').split('_').map(Number);
  state.zoom = Math.max(parseInt(query.get('z') ?? '', 10) || 0, 0);
  state.range =
    range.length === 2 && range[0] < range[1] && range.every(Number.isFinite) ? range : null;
  state.search = query.get('s') ?? state.search;
  state.picked = query.get('row') ?? '';
  state.focus = query.get('focus') ?? '';
  state.hidden = query.getAll('hide');
  state.openLanes = query.getAll('open').map(Number);
  for (const [key, field] of SWITCHES) if (query.has(key)) state[field] = query.get(key) !== '0';
  return state;
}

/**
 * The values of each parameter that the viewer reads. What is as it was drawn has none.
 * @param {State} state
 * @param {State} initial
 */
function parametersOf(state, initial) {
  /** @type {Record<string, (string | number)[]>} */
  const parameters = {
    x: [],
    y: [],
    z: state.zoom ? [state.zoom] : [],
    t: state.range ? [state.range.join('_')] : [],
    s: state.search === initial.search ? [] : [state.search],
    row: state.picked ? [state.picked] : [],
    focus: state.focus ? [state.focus] : [],
    hide: state.hidden,
    open: state.openLanes,
  };
  for (const [key, field] of SWITCHES)
    parameters[key] = state[field] === initial[field] ? [] : [Number(state[field])];
  return parameters;
}

/**
 * @param {State} state
 * @param {Settings} settings
 * @param {boolean} isNewStep Whether Back should return to the state before.
 */
function writeUrl(state, settings, isNewStep) {
  const url = new URL(location.href);
  const parameters = parametersOf(state, initialState(settings));
  // Other parameters stay as they are spelled, since a signed link to an artifact needs its own.
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !Object.hasOwn(parameters, pair.split('=')[0]));
  const ours = Object.entries(parameters).flatMap(([key, values]) =>
    values.map((value) => `${key}=${encodeURIComponent(value)}`),
  );
  url.search = [...others, ...ours].join('&');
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
