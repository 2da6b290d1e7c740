// Where the nodes come from: the embedded profile, or without one the frames that are drawn.
import { newCalls } from './calls.js';
import { readEmbeddedProfile } from './decode.js';
import { part } from './dom.js';
import { callsOfProfile, withoutGuesses } from './embedded.js';

/** @import { Calls, Geometry } from './calls.js' */

/**
 * @typedef {object} Source
 * @property {string[]} names As they are shown.
 * @property {string[]} colors For each name.
 * @property {Map<number, Element>} templates The links and attributes of some names.
 * @property {boolean} isWhole It has the frames too narrow to be drawn.
 * @property {boolean} hasGuesses That can be taken away.
 * @property {(asRecorded: boolean) => Calls} calls
 */

/** @param {string} name */
function shownName(name) {
  return name.replace(/_\[[kjiw]\]$/, '');
}

/** @param {Element} frame */
function nameOfFrame(frame) {
  const facts = frame.getAttribute('data-rk') ?? '';
  if (facts.includes('|')) return facts.slice(facts.indexOf('|') + 1);
  const tooltip = frame.firstElementChild?.textContent ?? '';
  return /^(.*) \([\d,.]+ .*, [\d.]+%.*\)$/.exec(tooltip)?.[1] ?? tooltip;
}

/** @returns {Source} */
function sourceOfFrames() {
  const elements = [...part('frames').children];
  const frameNames = elements.map((frame, node) => (node ? nameOfFrame(frame) : ''));
  const names = [...new Set(frameNames)].sort();
  const indexes = new Map(names.map((name, index) => [name, index]));
  const calls = { ...newCalls(elements.length, true), count: elements.length, elements };
  const geometry = /** @type {Geometry} */ (calls.geometry);
  /** @type {Source} */
  const source = {
    names,
    colors: [],
    templates: new Map(),
    isWhole: false,
    hasGuesses: false,
    calls: () => calls,
  };
  elements.forEach((frame, node) => {
    const [facts, givenName] = (frame.getAttribute('data-rk') ?? '').split('|');
    const [parent, start, total, width = total, lane = 0, baseline = 0, guessed = 0, weak = 0] =
      facts.split(' ').map(Number);
    const name = indexes.get(frameNames[node]) ?? 0;
    [calls.parent[node], calls.name[node], calls.total[node]] = [parent, name, total];
    [calls.baseline[node], calls.guessed[node], calls.weak[node]] = [baseline, guessed, weak];
    [geometry.start[node], geometry.width[node], geometry.lane[node]] = [start, width, lane];
    source.colors[name] ??= frame.children[1].getAttribute('fill') ?? '';
    if (givenName !== undefined) source.templates.set(name, frame);
  });
  return source;
}

/** @returns {Promise<Source>} */
export async function loadSource() {
  const profile = await readEmbeddedProfile();
  if (!profile) return sourceOfFrames();
  const holder = document.getElementById('frame-templates');
  const byName = new Map(
    [...(holder?.children ?? [])].map((frame) => [frame.getAttribute('data-rk'), frame]),
  );
  holder?.remove();
  /** @type {Map<number, Element>} */
  const templates = new Map();
  profile.names.forEach((name, index) => {
    const template = byName.get(name);
    if (template) templates.set(index, template);
  });
  return {
    names: profile.names.map(shownName),
    colors: profile.colors,
    templates,
    isWhole: true,
    hasGuesses: profile.hasGuesses,
    calls: (asRecorded) =>
      callsOfProfile(asRecorded && profile.hasGuesses ? withoutGuesses(profile) : profile),
  };
}
