import { readFileSync, writeFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import * as bt from 'rx-behavior-tree';
import { restore, snapshot } from 'rx-behavior-tree/persistence';
import * as sample from './fixtures/values.js';

function trip(value, codec?, key = 'key') {
  const tree = bt.defineTree<any>({ [key]: 0 }, bt.action({}));
  const world = bt.createWorld({ clock: 'manual' });
  world.spawn(tree, { id: 'ann' }).blackboard.set(key, value);
  const text = JSON.stringify(snapshot(world, { codec }));
  return restore(text, { trees: [tree], codec, clock: 'manual' })
    .agents.get('ann')!
    .blackboard.get(key);
}
const chain = (depth) => Array.from({ length: depth }).reduce((next) => ({ next }), 0);
class Orc {
  friend?: Orc;
}

test.each(
  [
    undefined,
    NaN,
    -Infinity,
    -0,
    2n ** 70n,
    '\ud800"',
    new Date(5),
    /a/gi,
    new Map([[{}, new Set([1])]]),
    new BigInt64Array(2),
    new RangeError('x'),
  ].map((value, index) => [index, value]),
)('value %i survives alone and nested', (_, value) => {
  expect([trip(value), trip([{ value }])]).toEqual([value, [{ value }]]);
});

test('large and deep values survive', () => {
  expect(trip(new Float32Array(2e6).fill(1.5)).at(-1)).toBe(1.5);
  expect(trip(Array.from({ length: 1e5 }, (_, index) => index)).at(-1)).toBe(99_999);
  expect(JSON.stringify(trip(chain(500)))).toBe(JSON.stringify(chain(500)));
});

test('cycles, shared references and codec values keep their identity', () => {
  const orc = new Orc();
  const ring: any = { orcs: [orc, orc] };
  ring.self = ring;
  const copy = trip(ring, { encode: (value) => (value === orc ? 1 : undefined), decode: () => new Orc() });
  expect(copy.self).toBe(copy);
  expect(copy.orcs[0]).toBeInstanceOf(Orc);
  expect(copy.orcs[0]).toBe(copy.orcs[1]);
});

test('__proto__ stays data, as a key and inside a value', () => {
  const copy = trip(JSON.parse('{"__proto__":{"x":1}}'), undefined, '__proto__');
  expect([Object.keys(copy), copy.x]).toEqual([['__proto__'], undefined]);
});

test.each([
  ['an instance of Orc', [new Orc()]],
  ['a function', () => {}],
  ['an instance of Buffer', Buffer.from('a')],
  ['an instance of Path', new (class Path extends Array {})()],
  ['symbol', { [Symbol('s')]: 1 }],
  ['symbol', [Symbol.iterator]],
  ['symbol', Object.assign([], { [Symbol('s')]: 1 })],
  ['too deep.*500', chain(501)],
  ['too deep', runInNewContext('Array.from({ length: 1e5 }).reduce((next) => ({ next }), 0)')],
  ['more than 10000 digits', 10n ** 10_000n],
  ['more than 10000 digits', { gold: [-(10n ** 9_999n)] }],
  ['"hp" is a getter', Object.defineProperty({}, 'hp', { get: () => 1, enumerable: true })],
  ['a million holes', new Array(2 ** 32 - 1)],
  ['an instance of Number', Object(1)],
  ['an instance of WeakMap', new WeakMap()],
  ['an instance of Promise', Promise.resolve()],
  ['an instance of SharedArrayBuffer', new Int8Array(new SharedArrayBuffer(1))],
  ['an instance of Map', new (class Map extends globalThis.Map {})()],
  ['resizable', Reflect.construct(ArrayBuffer, [1, { maxByteLength: 2 }])],
  ['property "owner"', Object.assign(new Map(), { owner: 1 })],
  ['then', { then() {} }],
])('a value that would be damaged is refused by agent and key: %s', (cause, value) => {
  expect(() => trip(value)).toThrow(new RegExp(`key "key" of .*"ann".*${cause}`));
});

test('codec data that could not be read back is refused when it is saved', () => {
  const orc = new Orc();
  orc.friend = orc;
  expect(() => trip(orc, { encode: (value) => ({ ...value }), decode: () => orc })).toThrow(/leads back/);
});

test('the longest bigint, an invalid date and a graph of many ways to few objects survive', () => {
  expect(trip(10n ** 9_999n) === 10n ** 9_999n).toBe(true);
  expect(trip(new Date(NaN)).getTime()).toBeNaN();
  const copy = trip(Array.from({ length: 100 }).reduce((next) => [next, next], 0));
  expect(copy[0][1]).toBe(copy[1][0]);
});

test('plain objects and built-ins of another realm are ordinary values', () => {
  const copy = trip(
    runInNewContext(`
      const all = { list: [{ a: 1 }], map: new Map([[1, new Set([2])]]), date: new Date(5), regexp: /a/g,
        bytes: new Uint8Array([7]), error: new TypeError('bad'), frozen: Object.freeze({}) };
      all.self = all;
    `),
  );
  expect(copy).toEqual({
    list: [{ a: 1 }],
    map: new Map([[1, new Set([2])]]),
    date: new Date(5),
    regexp: /a/g,
    bytes: new Uint8Array([7]),
    error: new TypeError('bad'),
    frozen: {},
    self: copy,
  });
  expect([copy.self === copy, copy.error instanceof TypeError, Object.isFrozen(copy.frozen)]).toEqual([
    true,
    true,
    true,
  ]);
  const deep = runInNewContext('Array.from({ length: 200 }).reduce((next) => ({ next }), 0)');
  expect(JSON.stringify(trip(deep))).toBe(JSON.stringify(deep));
});

test.each([
  new Error('bad', { cause: 1 }),
  new Error(),
  Object.assign(new RangeError('bad'), { name: 'Far', code: 7 }),
  new AggregateError([1, 2], 'all bad'),
])("an error's own keys come back as they were: %s", (error) => {
  const keysOf = (it) =>
    Reflect.ownKeys(it).map((key) => [key, it[key], Object.keys(it).includes(key as string)]);
  const copy = trip(error);
  expect(keysOf(copy)).toEqual(keysOf(error));
  expect(copy.constructor).toBe(error.constructor);
});

test('an error may refer to itself', () => {
  const error: any = new Error('bad');
  error.cause = { error };
  const [copy, again] = trip([error, error]);
  expect([copy.cause.error === copy, again === copy]).toEqual([true, true]);
});

describe('the codec', () => {
  const player = { id: 1, hp: 100 };
  const byId = (encode) => ({ encode, decode: () => player });

  test.each([player, [1, 2], new Map(), new Date(0), new (class Path extends Array {})()])(
    'can stand for any object, at any depth: %p',
    (entity) => {
      const codec = {
        encode: (value) => (value === entity ? 'it' : undefined),
        decode: jest.fn(() => entity),
      };
      const copy = trip({ map: new Map([[entity, [new Set([entity])]]]), entity }, codec);
      expect([copy.entity === entity, copy.map.get(entity)[0].has(entity)]).toEqual([true, true]);
      expect(codec.decode.mock.calls).toEqual([['it']]);
      expect(trip(entity, codec)).toBe(entity);
    },
  );

  test('is asked once about each object, and about nothing else', () => {
    const bytes = new Uint8Array(1);
    const parts = [player, [player], new Map([[1, player]]), new Map(), /a/, new Error('bad'), bytes];
    const value = [...parts, ...parts];
    const encode = jest.fn();
    trip(value, byId(encode));
    expect(encode.mock.calls.flat()).toEqual([value, ...parts, bytes.buffer]);
  });

  test.each([({ id }) => ({ id }), ({ id }) => ({ ref: [{ id }] })])(
    'is not asked about the data that it has made: %s',
    (dataOf) => {
      const codec = { encode: jest.fn((value) => value.id && dataOf(value)), decode: jest.fn(() => player) };
      expect(trip(player, codec)).toBe(player);
      expect(codec.encode.mock.calls).toEqual([[player]]);
      expect(codec.decode.mock.calls).toEqual([[dataOf(player)]]);
    },
  );

  test('is asked about the instances and entities that its data takes from the object', () => {
    class Squad {
      constructor(readonly members: unknown[]) {}
    }
    const codec = {
      encode: (it) =>
        it instanceof Squad ? { members: [...it.members] } : it instanceof Orc ? 'orc' : it.id,
      decode: (data) => (data === 1 ? player : data === 'orc' ? new Orc() : new Squad(data.members)),
    };
    const { members } = trip(new Squad([player, new Orc()]), codec);
    expect([members[0] === player, members[1] instanceof Orc]).toEqual([true, true]);
  });

  test('is asked about an entity that other codec data has held before', () => {
    const codec = {
      encode: (value) => (value instanceof Orc ? [player] : value.id),
      decode: (data) => (data === 1 ? player : new Orc()),
    };
    expect(trip([new Orc(), player], codec)[1]).toBe(player);
  });
});

describe('the stored form of every type', () => {
  const fixture = (version) => `${__dirname}/fixtures/values-v${version}.json`;
  const options = { trees: [sample.tree], codec: sample.codec, clock: 'manual' as const };
  const save = () => snapshot(sample.sampleWorld(), { codec: sample.codec }) as any;
  const open = (version) =>
    restore(readFileSync(fixture(version), 'utf8'), options).agents.get('ann')!.blackboard;

  // WRITE_FIXTURES=1 writes the file again, for a version that has not been released.
  if (process.env.WRITE_FIXTURES) writeFileSync(fixture(2), JSON.stringify(save()));

  test.each([1, 2])('opens from version %i', (version) => {
    const board = open(version);
    const values = sample.sampleValues();
    const copy: any = Object.fromEntries(Object.keys(values).map((key) => [key, board.get(key)]));
    expect(copy).toEqual(values);
    expect(copy.orc).toBeInstanceOf(sample.Orc);
    expect(copy.ring.self).toBe(copy.ring);
    expect(copy.ring.shared).toBe(copy.shared);
    expect([copy.view.buffer === copy.buffer, copy.bytes.buffer === copy.buffer]).toEqual([true, true]);
    expect([copy.view.byteOffset, copy.view.byteLength, copy.regexp.lastIndex]).toEqual([2, 4, 2]);
    expect([Object.getPrototypeOf(copy.bare), Object.keys(copy.sparse)]).toEqual([null, ['1', 'label']]);
    expect(
      copy.locked.map((it) => [Object.isFrozen(it), Object.isSealed(it), Object.isExtensible(it)]),
    ).toEqual([
      [true, true, false],
      [false, true, false],
      [false, false, false],
    ]);
    expect(copy.errors.map((it) => it.constructor)).toEqual(values.errors.map((it) => it.constructor));
    expect([copy.error.code, copy.error.cause, copy.error.stack]).toEqual(['E', 1, 'Error at line 1']);
    expect(copy.aggregate.errors).toEqual([1]);
  });

  test('has its frozen defaults in version 2', () => {
    for (const [key, value] of Object.entries(sample.FROZEN)) expect(open(2).get(key)).toBe(value);
  });

  test('is still what saving gives', () => {
    expect(save().tables.pool).toStrictEqual(JSON.parse(readFileSync(fixture(2), 'utf8')).tables.pool);
  });
});
