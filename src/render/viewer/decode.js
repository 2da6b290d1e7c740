// Reads the embedded profile. docs/svg.md defines the format.

/**
 * Entry 0 is the empty stack.
 * @typedef {object} Entries
 * @property {number} count
 * @property {Int32Array} parent
 * @property {Int32Array} name
 * @property {Uint8Array} isGuessed
 */

/**
 * @typedef {object} Samples
 * @property {Int32Array} entry
 * @property {Int32Array} marker The name that its guessed frames replaced, or 0.
 * @property {Uint8Array} isWeak
 * @property {Float64Array} weight
 * @property {Float64Array} baseline
 */

/**
 * @typedef {object} Steps
 * @property {number[]} sample
 * @property {number[]} continues
 * @property {number[]} startsLane
 * @property {number[]} weight
 * @property {number[]} baseline
 * @property {number[]} start 0 where the chart has no times.
 */

/**
 * @typedef {object} Profile
 * @property {string[]} names
 * @property {string[]} colors
 * @property {Entries} entries
 * @property {Samples} samples
 * @property {Steps | null} steps
 * @property {boolean} hasGuesses
 */

const FLAG = {
  baseline: 1,
  counts: 4,
  chart: 8,
  times: 16,
  threads: 64,
  splitCalls: 128,
  verdict: 256,
};
const WEAK_CONFIDENCE = 50;

class ByteReader {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
    this.decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  }

  number() {
    let value = 0;
    for (let unit = 1; ; unit *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * unit;
      if (!(byte & 128)) return value;
    }
  }

  signed() {
    // The sign is in the first byte, which a large number's rounding would lose.
    const isNegative = this.bytes[this.at] & 1;
    const size = this.number();
    return isNegative ? -(size + 1) / 2 : size / 2;
  }

  /** @param {number} size */
  take(size) {
    return this.bytes.subarray(this.at, (this.at += size));
  }

  text() {
    return this.decoder.decode(this.take(this.number()));
  }
}

/** @param {ByteReader} reader */
function readEntries(reader) {
  const count = reader.number() + 1;
  const entries = {
    count,
    parent: new Int32Array(count),
    name: new Int32Array(count),
    isGuessed: new Uint8Array(count),
  };
  for (let entry = 1; entry < count; entry++) {
    let parent = entry - 1;
    for (let up = reader.number(); up > 0; up--) parent = entries.parent[parent];
    entries.parent[entry] = parent;
  }
  for (let entry = 1; entry < count; entry++) {
    const frame = reader.number();
    entries.name[entry] = Math.floor(frame / 2);
    entries.isGuessed[entry] = frame % 2;
  }
  return entries;
}

/**
 * @param {ByteReader} reader
 * @param {number} flags
 * @returns {Samples}
 */
function readSamples(reader, flags) {
  const count = reader.number();
  const [entry, marker, isWeak] = [
    new Int32Array(count),
    new Int32Array(count),
    new Uint8Array(count),
  ];
  for (let i = 0, last = 0; i < count; i++) {
    entry[i] = last += reader.number();
    if (reader.number() % 2) {
      marker[i] = reader.number();
      reader.number();
      isWeak[i] = Number(reader.number() < WEAK_CONFIDENCE);
      reader.number();
    }
  }
  const readColumn = () => new Float64Array(count).map(() => reader.signed());
  const values = readColumn();
  // A negative value is weight that was there before.
  const baseline =
    flags & FLAG.baseline ? readColumn() : values.map((value) => Math.max(-value, 0));
  if (flags & FLAG.counts) readColumn();
  return { entry, marker, isWeak, weight: values.map((value) => Math.max(value, 0)), baseline };
}

/**
 * @param {ByteReader} reader
 * @param {number} flags
 * @returns {Steps}
 */
function readSteps(reader, flags) {
  /** @type {Steps} */
  const steps = { sample: [], continues: [], startsLane: [], weight: [], baseline: [], start: [] };
  const clock =
    flags & FLAG.times ? [reader.text(), ...[0, 0, 0, 0].map(() => reader.number())] : [];
  const perDigit = Number(clock[4] ?? 0);
  for (let lane = 0, lanes = reader.number(); lane < lanes; lane++) {
    if (flags & FLAG.threads) [reader.text(), reader.number(), reader.number()];
    for (let step = 0, count = reader.number(), end = 0; step < count; step++) {
      steps.sample.push(reader.number());
      steps.continues.push(Math.floor(reader.number() / 4));
      steps.startsLane.push(Number(lane > 0 && step === 0));
      const weight = reader.signed();
      steps.weight.push(Math.max(weight, 0));
      steps.baseline.push(flags & FLAG.baseline ? reader.signed() : 0);
      if (flags & FLAG.counts) reader.signed();
      const start = clock.length ? end + reader.number() : 0;
      if (clock.length) end = start + reader.signed() + weight * perDigit;
      steps.start.push(perDigit && start / perDigit);
    }
  }
  return steps;
}

/** @param {string} base64 */
async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @returns {Promise<Profile | null>} Null if the file has none. */
export async function readEmbeddedProfile() {
  const chunks = [...document.querySelectorAll('metadata.rekindle-data')];
  if (!chunks.length) return null;
  const reader = new ByteReader(await unpack(chunks.map((chunk) => chunk.textContent).join('')));
  // The version, the scale, and the sample type's name and unit are for other readers.
  const [, flags] = [
    reader.number(),
    reader.number(),
    reader.number(),
    reader.text(),
    reader.text(),
  ];
  for (const field of flags & FLAG.verdict ? 'nttntnnnn' : '')
    reader[field === 't' ? 'text' : 'number']();
  const names = Array.from({ length: reader.number() }, () => {
    const name = reader.text();
    if (flags & FLAG.splitCalls) reader.number();
    return name;
  });
  const colors = names.map(() => `rgb(${reader.take(3).join()})`);
  const entries = readEntries(reader);
  const samples = readSamples(reader, flags);
  const steps = flags & FLAG.chart ? readSteps(reader, flags) : null;
  return { names, colors, entries, samples, steps, hasGuesses: entries.isGuessed.includes(1) };
}
