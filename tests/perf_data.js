// Writes perf.data as `perf record` does, so that tests need no right to record.

const join = (...parts) => Buffer.concat(parts.flat());

function numbers(size, values) {
  const bytes = Buffer.alloc(8 * values.length);
  values.forEach((value, i) => bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)), size * i));
  return bytes.subarray(0, size * values.length);
}

export const u16 = (...values) => numbers(2, values);
export const u32 = (...values) => numbers(4, values);
export const u64 = (...values) => numbers(8, values);

const padded = (bytes) => join(bytes, Buffer.alloc(-bytes.length & 7));
const text = (string) => padded(Buffer.from(`${string}\0`));
const countedText = (string) => join(u32(text(string).length), text(string));

export const [KERNEL, USER, GUEST] = [1, 2, 4];
export const MARKER = { kernel: -128, user: -512, deferred: -640 };

export function record(type, misc, ...parts) {
  const content = join(...parts);
  return join(u32(type), u16(misc, 8 + content.length), content);
}

// Every event has the fields identifier, ip, tid, time, period and callchain.
const USUAL_FIELDS = 0x10127;
const FIELD = { read: 0x10, raw: 0x400, branches: 0x800, registers: 0x1000, stack: 0x2000 };

function attributes({ type = 1, config = 0, size = 128, more = [], ...event }) {
  const fields = more.reduce((sum, name) => sum | FIELD[name], USUAL_FIELDS);
  const { readFormat = 0, branches = 0, registers = 0, chainLimit = 0 } = event;
  return join(
    u32(type, size),
    u64(config, 1000, fields, readFormat, 1 << 18, 0, 0, 0, branches, registers, 0, 0),
    u16(0, 0, chainLimit),
    Buffer.alloc(size),
  ).subarray(0, size);
}

// The id of an event is its position, counted from 1. `read` and `after` are further fields.
export function sample({ event = 1, pid = 7, tid = pid, time, period = 1, ...rest }) {
  const { mode = USER, chain = [], ip = 0, read = [], after = [] } = rest;
  const start = [u64(event, ip), u32(pid, tid), u64(time, period)];
  return record(9, mode, start, read, u64(chain.length, ...chain), after);
}

const trailer = ({ pid = 7, tid = pid, time = 0 }) => join(u32(pid, tid), u64(time, 1));

export function comm({ pid = 7, tid = pid, name, exec, time }) {
  return record(3, exec ? 0x2000 : 0, u32(pid, tid), text(name), trailer({ pid, tid, time }));
}

export function fork({ pid, tid = pid, parent = 7, time }) {
  return record(7, 0, u32(pid, parent, tid, parent), u64(time), trailer({ time }));
}

export function map({ pid = 7, start, size = 0x1000, offset = 0, path, time, ...rest }) {
  const { mode = USER, inode = 0, isData } = rest;
  const place = [u32(pid, pid), u64(start, size, offset, 0, inode, 0), u32(5, 2)];
  return record(10, mode | (isData ? 0x2000 : 0), place, text(path), trailer({ pid, time }));
}

export const kernelSymbol = (start, name) =>
  record(17, 0, u64(start), u32(0x100), u16(1, 0), text(name), trailer({}));
export const deferredChain = ({ cookie, chain, ...when }) =>
  record(22, USER, u64(cookie, chain.length, ...chain), trailer(when));
export const lost = (count) => record(2, 0, u64(1, count), trailer({}));
export const round = () => record(68, 0);

export function buildId(path, hex) {
  const id = Buffer.from(hex, 'hex');
  return record(
    67,
    USER | 0x8000,
    u32(-1),
    id,
    Buffer.alloc(20 - id.length),
    u32(id.length),
    text(path),
  );
}

// Each is a feature's number and its content.
function features({ events, processor = 'x86_64', buildIds = [] }) {
  const names = events.map((event, i) =>
    join(attributes(event), u32(1), countedText(event.name), u64(i + 1)),
  );
  return [
    [2, join(buildIds)],
    [4, countedText('0.0.0')],
    [6, countedText(processor)],
    [12, join(u32(events.length, attributes(events[0]).length), names)],
  ];
}

const CLOCK = [{ name: 'cpu-clock' }];

export function asPipe({ events = CLOCK, records, ...rest }) {
  return join(
    Buffer.from('PERFILE2'),
    u64(16),
    events.map((event, i) => record(64, 0, attributes(event), u64(i + 1))),
    features({ events, ...rest }).map(([bit, content]) => record(80, 0, u64(bit), padded(content))),
    records,
  );
}

// While perf is recording, the file has neither a size for its records nor any features.
export function asFile({ events = CLOCK, records, isUnfinished, ...rest }) {
  const HEADER_SIZE = 104;
  const ids = u64(...events.map((_, i) => i + 1));
  const entries = join(
    events.map((event, i) => join(attributes(event), u64(HEADER_SIZE + 8 * i, 8))),
  );
  const data = join(records);
  const dataStart = HEADER_SIZE + ids.length + entries.length;
  const contents = isUnfinished ? [] : features({ events, ...rest });
  let next = dataStart + data.length + 16 * contents.length;
  return join(
    Buffer.from('PERFILE2'),
    u64(HEADER_SIZE, entries.length / events.length, HEADER_SIZE + ids.length, entries.length),
    u64(dataStart, isUnfinished ? 0 : data.length, 0, 0),
    u64(
      contents.reduce((bits, [bit]) => bits | (1 << bit), 0),
      0,
      0,
      0,
    ),
    [ids, entries, data],
    contents.map(([, content]) => u64((next += content.length) - content.length, content.length)),
    contents.map(([, content]) => content),
  );
}
