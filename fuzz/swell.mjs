// Makes large seeds from small ones: node swell.mjs FROM TO. Each has one long string or one wide array.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BYTES = 200_000;
/** How many of a seed's strings, and of its arrays, are swollen in turn. */
const PLACES = 8;
/** @type {[RegExp, string][]} */
const SWELLINGS = [
  [/:\s*"/g, 'n'],
  [/\[/g, '0,'],
  [/\[/g, '{"":0},'],
];

const [from, to] = process.argv.slice(2);
mkdirSync(to, { recursive: true });
// The files that libFuzzer has added are named by their hashes.
for (const name of readdirSync(from).filter((name) => !/^[\da-f]{40}$/.test(name))) {
  const seed = readFileSync(join(from, name), 'utf8');
  for (const [kind, [opening, filler]] of SWELLINGS.entries()) {
    const places = [...seed.matchAll(opening)].map((match) => match.index + match[0].length);
    for (const at of places.filter((_, index) => index % Math.ceil(places.length / PLACES) === 0)) {
      const swollen = seed.slice(0, at) + filler.repeat(BYTES / filler.length) + seed.slice(at);
      writeFileSync(join(to, `${name}-${kind}-${at}`), swollen);
    }
  }
}
