import * as bt from 'rx-behavior-tree';
import { restore, snapshot } from 'rx-behavior-tree/persistence';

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
  ['too deep.*500', chain(501)],
])('a value that would be damaged is refused by agent and key: %s', (cause, value) => {
  expect(() => trip(value)).toThrow(new RegExp(`key "key" of .*"ann".*${cause}`));
});

test('codec data that could not be read back is refused when it is saved', () => {
  const orc = new Orc();
  orc.friend = orc;
  expect(() => trip(orc, { encode: (value) => ({ ...value }), decode: () => orc })).toThrow(/leads back/);
});
