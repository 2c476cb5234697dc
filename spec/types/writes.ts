import * as bt from 'rx-behavior-tree';
import { Subject } from 'rxjs';
import { idle } from './fixtures.js';

type Mode = 'calm' | 'afraid';
const keys = { mode: 'calm' as Mode, hp: 1, name: '', foe: null as string | null, names: [''], on: true };
const tree = <S>(root: bt.Node<typeof keys, S>) => bt.defineTree(keys, root);
const numbers$ = new Subject<number>();

// `into` must be able to hold what is put there.
bt.defineTree(
  keys,
  bt.when((bb) => bb.foe, idle, { into: 'name' }),
);
tree(bt.when((bb) => bb.on && bb.name, idle, { into: 'foe' }));
tree(bt.when((bb) => (bb.on ? 'calm' : 'afraid'), idle, { into: 'mode' }));
tree(bt.waitFor(numbers$, { into: 'hp' }));
tree(bt.waitFor(numbers$));
tree(bt.consume('names', idle, { into: 'foe' }));
tree(bt.consume('names', idle));
const toHp = bt.when((bb: { name: string }) => bb.name, idle, { into: 'hp' });
// @ts-expect-error a guard's text into a number, in a node written on its own
tree(toHp);
// @ts-expect-error the same inline
bt.defineTree(keys, bt.sequence([bt.when((bb) => bb.name, idle, { into: 'hp' })]));
// @ts-expect-error any text into a union of texts
tree(bt.when((bb) => bb.name, idle, { into: 'mode' }));
// @ts-expect-error a polled number into a text
tree(bt.when({ poll: () => 1 }, idle, { into: 'name' }));
// @ts-expect-error an event of another type
tree(bt.waitFor(numbers$, { into: 'name' }));
// @ts-expect-error an item of another type
tree(bt.consume('names', idle, { into: 'hp' }));
const serve = bt.consume(
  'names',
  bt.condition((bb: { hp: number }) => bb.hp),
  { into: 'hp' },
);
// @ts-expect-error the same where only the child knows the key
tree(serve);
// @ts-expect-error a stimulus of another type
tree(bt.distractible(idle, { stimuli: 'names', appraise: idle, alert: 'hp' }));
// @ts-expect-error the same for the one being weighed
tree(bt.distractible(idle, { stimuli: 'names', appraise: idle, alert: 'foe', into: 'hp' }));

// Each case of a `match` must be a value that can occur. Not every value needs a case.
tree(bt.match((bb) => bb.mode, { calm: idle }));
tree(bt.match((bb) => bb.name, { anything: idle }));
tree(bt.match((bb) => bb.hp, { 0: idle, '1.5': idle }));
tree(bt.match((bb) => bb.on, { true: idle, false: idle }));
tree(bt.match((bb) => bb.foe, { null: idle }));
// @ts-expect-error a misspelt case
tree(bt.match((bb) => bb.mode, { calm: idle, afriad: idle }));
// @ts-expect-error a word for a number
tree(bt.match((bb) => bb.hp, { low: idle }));
// @ts-expect-error a word for a boolean
tree(bt.match((bb) => bb.on, { yes: idle }));
// @ts-expect-error a case that a stream never gives
bt.match(new Subject<Mode>(), { angry: idle });

// A shared key has one type. A board may have other keys too.
const world = bt.createWorld();
const plain = tree(idle);
const squad = world.blackboard({ hp: 2, other: 'x' });
const agent = world.spawn(plain, { shared: [squad, world.blackboard({ on: false })] });
agent.share([squad, world.spawn(plain).blackboard, ...world.boards.values()]);
world.spawn(plain, { shared: [world.blackboard({ mode: 'calm', foe: null })] });
const _annotated: bt.SharedBoard<{ foe: string | null }> = world.blackboard({ foe: null });
// @ts-expect-error another type, inline
world.spawn(plain, { shared: [world.blackboard({ hp: 'full' })] });
const texts = world.blackboard({ hp: 'full' });
const wider = world.blackboard({ mode: 'calm' });
const narrower = world.blackboard({ foe: null });
// @ts-expect-error another type
world.spawn(plain, { shared: [texts] });
// @ts-expect-error the board could hold a mode that the tree does not know
world.spawn(plain, { shared: [wider] });
// @ts-expect-error the tree could write a text to a board that holds only null
world.spawn(plain, { shared: [narrower] });
// @ts-expect-error the same later
agent.share([texts]);
// @ts-expect-error the same in `run`
bt.run(plain, { shared: [texts] });

// A subtree may read a key as a wider type, but not write it as one.
const reads = bt.condition((bb: { mode: string }) => bb.mode);
const writes = bt.action<{ mode: string }>(({ blackboard }) => blackboard.set('mode', 'angry'));
const fits = bt.action<{ mode: Mode }>(({ blackboard }) => blackboard.set('mode', 'afraid'));
const reading = bt.forever(bt.selector([bt.when((bb: { foe: unknown }) => bb.foe, fits), bt.invert(reads)]));
const writing = bt.forever(bt.selector([fits, bt.timeout(5, bt.once(bt.sequence([reads, writes])))]));
tree(reading);
bt.defineTree({ mode: '' }, writes);
tree(writes as bt.Node<{ mode: string }, unknown, never>);
// @ts-expect-error as the root
bt.defineTree(keys, writes);
// @ts-expect-error inline, beside one that fits
bt.defineTree(keys, bt.sequence([fits, writes]));
// @ts-expect-error deep in a subtree
tree(writing);
// @ts-expect-error as a case
tree(bt.match((bb) => bb.mode, { calm: fits, afraid: writes }));
// @ts-expect-error as a scored branch
tree(bt.utility([{ score: 1, node: writes }]));
// @ts-expect-error as a phase
tree(bt.lifecycle({ run: fits, stop: writes }));
const clears = bt.action<{ target: string | null }>(({ blackboard }) => blackboard.set('target', null));
tree(bt.scope({ map: { target: 'foe' } }, clears));
tree(bt.scope({ own: { mode: '' } }, writes));
// @ts-expect-error under another name
tree(bt.scope({ map: { target: 'name' } }, clears));
// @ts-expect-error beside a subtree that needs the same key and writes nothing
tree(bt.sequence([bt.sequence([reads, bt.action(() => {})]), writes]));

// A variable that began as a leaf can hold its parent, and a helper can pass the writes on.
let nested = bt.wait(1);
nested = bt.sequence([nested]);
tree(nested);
const briefly = <B, S, W>(node: bt.Node<B, S, W>) => bt.timeout(5, node);
tree(briefly(reads));
// @ts-expect-error through the helper
tree(briefly(writes));

// Where the keys are a type parameter, a type argument or an assertion leaves the check out.
function _generic<B extends typeof keys>(node: bt.Node<B>): bt.Node<B>[] {
  return [
    bt.match<B>((bb) => bb.mode, { calm: node }),
    bt.when<B>((bb) => bb.foe, node, { into: 'name' }),
    bt.consume<B>('names', node, { into: 'name' }),
    bt.distractible<B>(node, { stimuli: 'names', alert: 'foe', appraise: node }),
    bt.scope({ own: { shots: 0 } }, node) as bt.Node<B>,
  ];
}
