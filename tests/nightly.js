// Made-up archives of nightly profiles.
import { seeded } from './support.js';

const WEIGHTS = { parse: 900, render: 700, checksum: 500, escape: 400, layout: 300, flush: 200 };

// Files by name, for so many nights on each host. `factor` plants what is to be found, and every
// weight also wanders by a few percent.
export function nightly({ nights, hosts, factor, name }) {
  const random = seeded(7);
  const files = {};
  for (let night = 1; night <= nights; night++) {
    for (const host of hosts) {
      const date = `2026-11-${String(night).padStart(2, '0')}`;
      files[name?.(night, host) ?? `in/${date}/${host}.folded`] = Object.entries(WEIGHTS)
        .map(([leaf, weight]) => {
          const count = weight * factor(leaf, night, host) * (0.95 + random() / 10);
          return `main;serve;call_${leaf};${leaf} ${Math.round(count)}\n`;
        })
        .join('');
    }
  }
  return files;
}

// checksum triples on web2 from the fourth night on, and escape is always double on web3.
export const plantedArchive = (nights = 6) =>
  nightly({
    nights,
    hosts: ['web1', 'web2', 'web3', 'web4'],
    factor: (leaf, night, host) =>
      (leaf === 'checksum' && host === 'web2' && night >= 4 ? 3 : 1) *
      (leaf === 'escape' && host === 'web3' ? 2 : 1),
  });
