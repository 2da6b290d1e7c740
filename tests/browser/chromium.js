import { chromium } from 'playwright-core';

import { findProgram } from '../support.js';

// CHROMIUM names the browser if it is not on the PATH.
export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ??
    findProgram('chromium') ??
    findProgram('chromium-browser') ??
    findProgram('google-chrome');
  if (!executablePath) throw new Error('Chromium is not on the PATH; install it, or set CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
