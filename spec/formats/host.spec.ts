import * as bt from 'rx-behavior-tree';
import { loadJsonTree, loadTree, readTreeFile } from 'rx-behavior-tree/formats';
import { record, replay } from 'rx-behavior-tree/persistence';
import { emptyStage } from '../support/stage';

const file = (root) =>
  JSON.stringify({ format: 'rx-behavior-tree/tree', version: 1, blackboard: { enemy: 1, hp: 50 }, root });
const guarded = (guard) =>
  file({ type: 'selector', children: [{ type: 'when', guard, child: 'attack' }, 'idle'] });
const nodes = { attack: bt.action({}), idle: bt.action({}) };

function run(guard, functions, self?) {
  const world = bt.createWorld({ clock: 'manual' });
  const errors: string[] = [];
  world.errors$.subscribe(({ message }) => errors.push(message));
  const agent = world.spawn(loadJsonTree(guarded(guard), { nodes, functions }), { self });
  return { world, agent, errors, doing: () => agent.active.at(-1)!.name };
}

describe("the host's functions", () => {
  it('are polled, and get the agent as this', () => {
    const self = { sees: [] as number[] };
    function canSee(this: typeof self, enemy) {
      return this.sees.includes(enemy);
    }
    const s = run('canSee(enemy) && hp > 30', { canSee }, self);
    expect(s.doing()).toBe('idle');
    self.sees.push(1);
    s.world.advance(16);
    expect([s.doing(), s.errors]).toEqual(['attack', []]);
  });

  it('are not polled if they are pure', () => {
    const s = run('min(hp, 40) > 30', { min: { pure: Math.min } });
    expect([s.doing(), s.world.stats().polledGuards]).toEqual(['attack', 0]);
    s.agent.blackboard.set('hp', 10);
    expect(s.doing()).toBe('idle');
  });

  it.each([
    ['canSe(enemy)', /Unknown function "canSe".*"canSee"/],
    ['constructor(1)', /Unknown function/],
    ['enemy.canSee()', /Only a function of the host/],
    ['canSee(enemy)(1)', /Only a function of the host/],
    ['min(self.hp, 1)', /"self" cannot be watched/],
  ])('are all that a file can call: %s', (guard, message) => {
    const functions = { canSee: () => true, min: { pure: Math.min } };
    expect(() => loadTree(guarded(guard), { nodes, functions })).toThrow(message);
  });

  it('are listed among the needs', () => {
    const { needs } = readTreeFile(guarded('canSee(enemy, 5)'), { nodes }, () => bt.wait(1));
    expect(needs).toMatchObject([{ name: 'canSee', kind: 'function', ports: ['0', '1'] }]);
  });
});

describe('a member of self', () => {
  it('is reported if it is misspelt', () => {
    expect(run({ poll: 'self.helth < 5' }, {}, { health: 1 }).errors).toEqual([
      expect.stringMatching(/no member "helth". Did you mean "health"/),
    ]);
  });

  it.each(['self.target', 'self?.helth'])('may be missing: %s', (poll) => {
    expect(run({ poll }, {}, { health: 1 }).errors).toEqual([]);
  });
});

it('a call gives its name to a node that has none', () => {
  const tree = loadTree(file({ type: 'race', children: ['idle', { type: 'call', node: 'own' }] }), {
    nodes: { ...nodes, own: bt.action({ name: 'mine' }) },
  });
  expect(
    emptyStage()
      .spawn(tree)
      .agent.active.map(({ name }) => name),
  ).toEqual(['race', 'idle', 'mine']);
});

describe('in MDSL', () => {
  const agentOf = (calls: string[]) => ({
    Act: (name: string, result: string) => (calls.push(name), `mistreevous.${result}`),
  });

  it.each([
    ['text', 'root { action [Act, "sub", "succeeded"] }'],
    ['a tree', loadTree('root { action [Act, "sub", "succeeded"] }')],
  ])('a subtree can be supplied as %s', (_, Sub) => {
    const calls: string[] = [];
    const tree = loadTree('root { sequence { branch [Sub] branch [Sub] } }', { nodes: { Sub } });
    bt.createWorld({ clock: 'manual' }).spawn(tree, { self: agentOf(calls) });
    expect(calls).toEqual(['sub', 'sub']);
  });

  it('supplied subtrees may not call each other in a circle', () => {
    const nodes = { A: 'root { branch [B] }', B: 'root { branch [A] }' };
    expect(() => loadTree('root { branch [A] }', { nodes })).toThrow('nodes.B:1:8: Subtree "A" is recursive');
  });

  it('every child of a parallel has its turn, also in a replay', () => {
    const calls: string[] = [];
    const tree = loadTree('root { parallel { action [Act, "a", "failed"] action [Act, "b", "running"] } }');
    const world = bt.createWorld({ clock: 'manual' });
    const recorder = record(world);
    const agent = world.spawn(tree, { id: 'ann', self: agentOf(calls) });
    expect([calls, agent.outcome]).toEqual([['a', 'b'], 'failure']);
    const player = replay(recorder.take(), { trees: [tree] });
    player.run();
    expect(player.world.agents.get('ann')!.outcome).toBe('failure');
  });
});
