// Starts a browser that is installed: Chromium, or with BROWSER=firefox, Firefox.
import puppeteer from 'puppeteer-core';

import { findProgram } from '../support.js';

export const isFirefox = process.env.BROWSER === 'firefox';

// CHROMIUM or FIREFOX names the program if it is not on the PATH.
function findBrowser(variable, names) {
  const found = process.env[variable] ?? names.map(findProgram).find(Boolean);
  if (!found) throw new Error(`${names[0]} is not on the PATH; install it, or set ${variable}`);
  return found;
}

// The tests open only files, so neither browser is left any use for the network.
export function launchBrowser(chromiumFlags = []) {
  const patience = { timeout: 180_000, protocolTimeout: 180_000 };
  if (isFirefox)
    return puppeteer.launch({
      ...patience,
      browser: 'firefox',
      executablePath: findBrowser('FIREFOX', ['firefox-esr', 'firefox']),
      extraPrefsFirefox: {
        'network.dns.disabled': true,
        'network.captive-portal-service.enabled': false,
        'network.connectivity-service.enabled': false,
        'general.smoothScroll': false,
        // The driver is not told of a page that Back restores from memory.
        'browser.sessionhistory.max_total_viewers': 0,
      },
    });
  return puppeteer.launch({
    ...patience,
    executablePath: findBrowser('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
    pipe: true,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-smooth-scrolling',
      ...chromiumFlags,
      // Chromium refuses to start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  });
}
