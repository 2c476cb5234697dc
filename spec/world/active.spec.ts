import * as bt from 'rx-behavior-tree';
import { record, replay, restoreInto, snapshot } from 'rx-behavior-tree/persistence';
import { collect } from '../support/async.js';
import { leaf, on, succeeds } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const names = (nodes) => nodes.map(({ name }) => name).join(' ');
const guard = () => {
  const drink = bt.action(() => bt.action({ name: 'sip', tags: ['seated'] }), { name: 'drink' });
  const branches = [on('alarm', leaf('fight'), { name: 'danger' }), drink];
  return stage(bt.selector(branches, { name: 'root', preempt: 'suspend' }), { alarm: false });
};

test('agent.active lists the active nodes, outermost first, with mounted ones and without suspended ones', () => {
  const { agent, bb } = guard();
  expect([names(agent.active), agent.hasTag('seated')]).toEqual(['root drink sip', true]);
  bb.set('alarm', true);
  expect([names(agent.active), agent.hasTag('seated')]).toEqual(['root danger fight', false]);
});

test('agent.active$ gives the list now and after each settled change, and completes with the agent', () => {
  const { agent, bb } = guard();
  const lists = collect(agent.active$);
  bb.set('alarm', true);
  agent.destroy();
  expect([lists.values.map(names), lists.completed]).toEqual([
    ['root drink sip', 'root danger fight', ''],
    true,
  ]);
});

test('agent.active$ follows a rollback', () => {
  const s = stage(bt.selector([on('alarm', leaf('fight')), leaf('idle')]), { alarm: false });
  const data = snapshot(s.world);
  s.bb.set('alarm', true);
  const lists = collect(s.agent.active$);
  restoreInto(s.world, data, { trees: [s.tree] });
  expect(lists.values.map((list) => list.at(-1)!.name)).toEqual(['fight', 'idle']);
});

test("ctx.node is the hook's own node", () => {
  let seen;
  const s = stage(bt.action({ name: 'sit', tags: ['seated'], init: (ctx) => void (seen = ctx.node) }));
  expect(seen).toEqual({ name: 'sit', kind: 'action', path: 'sit', tags: ['seated'] });
  expect(s.agent.active).toEqual([seen]);
});

describe('agent.reset', () => {
  const life = () =>
    bt.sequence([
      bt.once(succeeds('greet')),
      bt.cooldown(1e6, succeeds('shout')),
      bt.action(() => bt.once(leaf('live'), { name: 'n' })),
    ]);

  test('ends all work, and starts again with defaults, and with no counts or cooldowns', () => {
    const s = stage(life(), { hp: 10, name: '' });
    const hp = collect(s.bb.select('hp'));
    s.bb.set('hp', 0);
    s.clear();
    s.world.batch(() => s.agent.reset({ blackboard: { name: 'Bob' } }));
    expect(s.calls.filter((call) => /run$|live/.test(call))).toEqual([
      'live.stop',
      'greet.run',
      'shout.run',
      'live.init',
      'live.run',
    ]);
    expect([hp.values, s.bb.get('name')]).toEqual([[10, 0, 10], 'Bob']);
  });

  test('can leave it unstarted, and leaves shared keys alone', () => {
    const s = stage(life(), { gold: 0 });
    s.agent.share([s.world.blackboard({ gold: 7 })]);
    s.agent.reset({ start: false });
    expect([s.agent.state, s.bb.get('gold')]).toEqual(['none', 7]);
  });

  test('is replayed', () => {
    const s = stage(life(), { hp: 10 });
    const [recorder, live] = [record(s.world), collect(s.world.events$)];
    s.agent.reset({ blackboard: { hp: 3 } });
    const run = replay(recorder.take(), { trees: [s.tree] });
    const replayed = collect(run.world.events$);
    run.run();
    expect(replayed.values).toEqual(live.values);
  });
});
