// The keyboard, the search bar and the texts that act as buttons.
import { COMMANDS, runCommand } from './commands.js';
import { part } from './dom.js';

/** @import { Viewer } from './viewer.js' */

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
function commandFor({ overlay }, event) {
  const hasModifier = event.ctrlKey || event.metaKey;
  if (event.key === 'F3' || (hasModifier && event.key === 'f')) return COMMANDS.search;
  if (hasModifier && event.key === 'i') return COMMANDS.ignoreCase;
  if (hasModifier || event.altKey) return undefined;
  if (event.target === overlay.input) {
    if (event.key === 'Enter') return event.shiftKey ? COMMANDS.previousMatch : COMMANDS.nextMatch;
    return event.key === 'Escape' ? COMMANDS.clearSearch : undefined;
  }
  if (event.key === 'Enter' && event.target instanceof Element && event.target.closest('button, a'))
    return undefined;
  return Object.values(COMMANDS).find(({ key }) => key === event.key);
}

/** @param {Viewer} viewer */
function listenToKeys(viewer) {
  const { panel } = viewer.overlay;
  addEventListener('keydown', (event) => {
    const command = commandFor(viewer, event);
    if (!command) return;
    event.preventDefault();
    if (!panel.hidden && (command === COMMANDS.reset || command === COMMANDS.help))
      panel.hidden = true;
    else runCommand(viewer, command);
  });
}

/** @param {Viewer} viewer */
export function listenToControls(viewer) {
  const { buttons, input } = viewer.overlay;
  listenToKeys(viewer);
  // One search is one step for Back, however many keys it took.
  input.addEventListener('input', () =>
    viewer.change({ search: input.value }, !viewer.state.search),
  );
  for (const [name, button] of Object.entries(buttons))
    button.addEventListener('click', () => runCommand(viewer, COMMANDS[name]));
  part('unzoom').addEventListener('click', () => runCommand(viewer, COMMANDS.reset));
  part('search').addEventListener('click', () =>
    runCommand(viewer, viewer.state.search ? COMMANDS.clearSearch : COMMANDS.search),
  );
  part('ignorecase').addEventListener('click', () => runCommand(viewer, COMMANDS.ignoreCase));
  part('help').addEventListener('click', () => runCommand(viewer, COMMANDS.help));
}
