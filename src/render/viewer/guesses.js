// How much of a frame is guessed, in what is on show.
import { DETAIL, detailOf, pathTo, sizeOf } from './calls.js';

/** @import { View } from './view.js' */
/** @import { Viewer } from './viewer.js' */

/**
 * Parts of a frame, from 0 to 1, in the order of DETAIL.
 * @typedef {number[]} Shares
 */

/**
 * Sums the samples of the zoomed branch in which each of its callers is guessed.
 * @param {View} view
 * @param {number} zoom
 * @param {Map<number, Shares>} shares
 */
function addExactShares({ calls, origin: { calls: from, targets } }, zoom, shares) {
  /** @type {(node: number) => boolean} */
  const isShown = (node) => targets?.[node] !== targets?.[from.parent[node]];
  for (let node = 1; node < from.count; node++) {
    if (targets?.[node] !== zoom || !isShown(node)) continue;
    for (const caller of pathTo(from, from.parent[node])) {
      if (!from.isGuessed?.[caller] || !isShown(caller)) continue;
      shares
        .get(targets[caller])
        ?.forEach(
          (share, i, all) => (all[i] = share + from.details[i][node] / sizeOf(calls, zoom)),
        );
    }
  }
}

/**
 * A zoom draws the callers of a branch as wide as that branch, so they must show its guesses and
 * not all their own. Where the samples are not at hand, they show the most that can be guessed.
 * @param {View} view
 * @param {number} zoom
 */
export function guessesAbove(view, zoom) {
  const { calls, origin } = view;
  const isExact = Boolean(origin.calls.isGuessed && origin.targets);
  /** @type {Map<number, Shares>} */
  const shares = new Map();
  for (const caller of zoom && calls.details.length ? pathTo(calls, calls.parent[zoom]) : []) {
    const guessed = detailOf(calls, DETAIL.guessed, caller);
    const scale = isExact ? 0 : 1 / Math.max(guessed, sizeOf(calls, zoom), 1);
    shares.set(
      caller,
      calls.details.map((sums) => sums[caller] * scale),
    );
  }
  if (isExact && shares.size) addExactShares(view, zoom, shares);
  return { shares, isExact };
}

/**
 * The part of a frame's box that one of its details covers.
 * @param {Viewer} viewer
 * @param {number} detail
 * @param {number} node
 */
export function shownShare({ scene, view }, detail, node) {
  const overall = detailOf(view.calls, detail, node) / (sizeOf(view.calls, node) || 1);
  return scene?.guessesAbove.shares.get(node)?.[detail] ?? overall;
}
