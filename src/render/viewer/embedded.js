// Trees from the embedded profile.
import { addCall, childFinder, newCalls, pathTo, sumUpwards } from './calls.js';

/** @import { Calls, Geometry } from './calls.js' */
/** @import { Profile, Steps } from './decode.js' */

/**
 * The same profile without its guessed frames, and with the markers that they replaced.
 * @param {Profile} profile
 * @returns {Profile}
 */
export function withoutGuesses(profile) {
  const { entries, samples } = profile;
  const tree = newCalls(entries.count, false);
  const childOf = childFinder(tree);
  // For each sample, how many frames it loses, or null if it has no guess.
  /** @type {(number | null)[]} */
  const lost = [];
  const entry = samples.entry.map((leaf, sample) => {
    let marker = samples.marker[sample];
    let node = 0;
    lost[sample] = null;
    for (const frame of pathTo(entries, leaf)) {
      const name = entries.isGuessed[frame] ? marker : entries.name[frame];
      if (entries.isGuessed[frame])
        [marker, lost[sample]] = [0, (lost[sample] ?? 0) + Number(!name)];
      if (name) node = childOf(node, name);
    }
    return node;
  });
  const recorded = {
    count: tree.count,
    parent: tree.parent,
    name: tree.name,
    isGuessed: new Uint8Array(tree.count),
  };
  const steps = profile.steps && {
    ...profile.steps,
    continues: recordedContinues(profile.steps, lost),
  };
  return {
    ...profile,
    entries: recorded,
    samples: { ...samples, entry },
    steps,
    hasGuesses: false,
  };
}

/**
 * Beside a guess, all frames go on that have the same names, unless a stack repeats.
 * @param {Steps} steps
 * @param {(number | null)[]} lost
 */
function recordedContinues({ continues, sample }, lost) {
  return continues.map((count, step) => {
    const [now, before] = [sample[step], sample[Math.max(step - 1, 0)]];
    if (lost[now] === null && lost[before] === null) return count;
    return now === before ? Math.max(count - (lost[now] ?? 0), 0) : 2 ** 31 - 1;
  });
}

/**
 * One node for each entry, so guessed frames are still apart from recorded ones.
 * @param {Profile} profile
 * @returns {Calls}
 */
function graphOf({ entries, samples, hasGuesses }) {
  const calls = {
    ...newCalls(entries.count, false),
    count: entries.count,
    parent: entries.parent,
    name: entries.name,
  };
  samples.entry.forEach((entry, i) => {
    calls.total[entry] += samples.weight[i];
    calls.baseline[entry] += samples.baseline[i];
    if (samples.isWeak[i]) calls.weak[entry] += samples.weight[i] + samples.baseline[i];
  });
  for (const values of [calls.total, calls.baseline, calls.weak]) sumUpwards(calls, values);
  for (let node = 0; hasGuesses && node < calls.count; node++) {
    if (entries.isGuessed[node]) calls.guessed[node] = calls.total[node] + calls.baseline[node];
    else calls.weak[node] = 0;
  }
  return calls;
}

/**
 * One node for each call.
 * @param {Profile} profile
 * @param {Steps} steps
 */
function chartOf({ entries, samples }, steps) {
  const calls = newCalls(steps.sample.length + 1, true);
  /** @type {number[]} */
  const open = [];
  let [lane, now] = [0, 0];
  steps.sample.forEach((sample, step) => {
    if (steps.startsLane[step]) [lane, now, open.length] = [lane + 1, 0, 0];
    const frames = pathTo(entries, samples.entry[sample]);
    const begin = Math.max(now, steps.start[step]);
    const size = steps.weight[step] + steps.baseline[step];
    now = begin + steps.weight[step];
    open.length = Math.min(open.length, steps.continues[step], frames.length);
    frames.forEach((frame, depth) => {
      // Without its guesses, a stack may not have the frames that it was said to continue.
      if (depth < open.length && calls.name[open[depth]] !== entries.name[frame])
        open.length = depth;
      const isNew = depth === open.length;
      if (isNew) open.push(addCall(calls, open[depth - 1] ?? 0, entries.name[frame]));
      const [node, geometry] = [open[depth], /** @type {Geometry} */ (calls.geometry)];
      if (isNew) [geometry.start[node], geometry.lane[node]] = [begin, lane];
      geometry.width[node] = now - geometry.start[node];
      geometry.width[0] = Math.max(geometry.width[0], now);
      if (entries.isGuessed[frame]) calls.guessed[node] += size;
      if (entries.isGuessed[frame] && samples.isWeak[sample]) calls.weak[node] += size;
    });
    calls.total[open.at(-1) ?? 0] += steps.weight[step];
    calls.baseline[open.at(-1) ?? 0] += steps.baseline[step];
  });
  sumUpwards(calls, calls.total);
  sumUpwards(calls, calls.baseline);
  return calls;
}

/** @param {Profile} profile */
export function callsOfProfile(profile) {
  return profile.steps ? chartOf(profile, profile.steps) : graphOf(profile);
}
