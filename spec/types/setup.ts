import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import { exactly, flee, say, walk } from './fixtures.js';
import type { Walker } from './fixtures.js';

const defaults = { health: 1, mode: 'calm' as 'calm' | 'afraid', names: [''], name: '' };
type Keys = typeof defaults;
const n = bt.setup<Keys, Walker>();
const { action, when, wait } = n;
const idle = wait((bb, { self }) => (exactly<Walker>()(self) ? bb.health : 0));

// Functions outside any tree get the keys and `self`, and what else a node infers is still inferred.
const all = n.selector(
  [
    flee,
    walk,
    action((ctx) => exactly<Walker>()(ctx.self)),
    action({ memory: () => ({ n: 0 }), run: (ctx) => exactly<number>()(ctx.memory.n) }),
    when((bb) => bb.health > 1 && bb.mode, idle, { into: 'name', until: (bb) => bb.health }),
    n.match((bb) => bb.mode, { calm: idle }, { otherwise: flee }),
    n.match((bb) => bb.health, { 0: idle }),
    n.utility([{ score: (bb) => bb.health, node: idle }]),
    n.randomChoice([idle, { weight: (bb) => bb.health, node: flee }]),
    n.waitFor(of(1), { into: 'health' }),
    n.consume('names', idle, { into: 'name' }),
    n.forEach('names', idle, { into: 'name', concurrency: 2 }),
    n.forEach((bb) => [bb.health], idle, { into: 'health' }),
    n.scope(
      { own: { shots: 0 } },
      bt.condition((bb) => bb.shots > bb.health),
    ),
    n.scope({ own: { shots: 0 } }, idle),
    n.distractible(idle, { stimuli: 'names', alert: 'name', appraise: (name) => exactly<string>()(name) }),
    n.forever(n.timeout((bb) => bb.health, n.lifecycle({ run: idle, stop: walk }))),
    n.service(
      5,
      (ctx) => ctx.self.walk(),
      n.ifElse((bb) => bb.name, idle, flee),
    ),
    n.defineNode({ kind: 'mine', memory: () => 0, start: (it) => void exactly<number>()(it.memory) }),
  ],
  { preempt: (_out, _in, bb) => (bb.health ? 'stop' : 'abort') },
);
exactly<bt.Tree<Keys, Walker>>()(n.defineTree(defaults, all));
bt.defineTree({ ...defaults, more: 1 }, bt.sequence([all, say]));

// Mistakes are shown where they are made.
// @ts-expect-error an unknown key
n.condition((bb) => bb.helth);
// @ts-expect-error a Walker cannot talk
n.sequence([say]);
// @ts-expect-error a wider write
n.forever(bt.action<{ mode: string }>(() => {}));
// @ts-expect-error a text into a number
when((bb) => bb.name, idle, { into: 'health' });
// @ts-expect-error a number into a text
n.waitFor(of(1), { into: 'name' });
// @ts-expect-error an item of another type
n.consume('names', idle, { into: 'health' });
// @ts-expect-error no queue
n.consume('name', idle);
// @ts-expect-error items of another type
n.forEach('names', idle, { into: 'health' });
// @ts-expect-error a case that cannot occur
n.match((bb) => bb.mode, { calm: idle, angry: idle });
// @ts-expect-error an unknown outer key
n.scope({ map: { target: 'foe' } }, idle);
// @ts-expect-error a default is missing
n.defineTree({ health: 1 }, idle);
