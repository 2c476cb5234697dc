import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile } from 'rx-behavior-tree/formats';
import { record, reload, replay, restore, snapshot } from 'rx-behavior-tree/persistence';

const SUCCEEDED = 'mistreevous.succeeded';
const FAILED = 'mistreevous.failed';

function play(text: string, self?, options = {}) {
  const tree = loadTree(text, { file: 'ann.mdsl', ...options });
  const world = bt.createWorld({ clock: 'manual', seed: 1 });
  const errors: string[] = [];
  world.errors$.subscribe((error) => errors.push(error.message));
  const frames = (count: number) => Array.from({ length: count }, () => world.advance(10));
  return { tree, world, errors, frames, agent: world.spawn(tree, { id: 'ann', self }) };
}

class Walker {
  said: unknown[] = [];
  awake = true;
  Say(...args) {
    this.said.push(...args);
    return SUCCEEDED;
  }
  IsAwake() {
    return this.awake;
  }
}

describe('methods of the agent', () => {
  it('are found on its class, and get constants and properties as they are at the call', () => {
    const self = Object.assign(new Walker(), { name: 'Ann' });
    const { frames } = play('root { repeat [2] { action [Say, "a", -1.5, true, null, $name] } }', self);
    self.name = 'Bo';
    frames(1);
    expect(self.said).toEqual(['a', -1.5, true, null, 'Ann', 'a', -1.5, true, null, 'Bo']);
  });

  it('are listed as needs', () => {
    const { needs } = readTreeFile('root { action [Say, 1, 2] while(IsAwake) }');
    expect(needs).toEqual([
      { name: 'Say', kind: 'method', isCondition: false, ports: ['0', '1'] },
      { name: 'IsAwake', kind: 'method', isCondition: true, ports: [] },
    ]);
  });

  it('fail their node when missing, with the line and the nearest name', () => {
    const { agent, errors } = play('root {\n  action [Sya]\n}', new Walker());
    expect(agent.outcome).toBe('failure');
    expect(errors).toEqual([
      expect.stringContaining('ann.mdsl:2: The agent has no method "Sya". Did you mean "Say"?'),
    ]);
    expect(play('root { action [Say] }').errors[0]).toContain('Spawn it with a "self"');
  });

  it.each([
    'constructor',
    'toString',
    '__proto__',
    '__defineGetter__',
    'valueOf',
    'call',
    'bind',
    'prototype',
  ])('do not include the built-in %s', (name) => {
    for (const self of [new Walker(), {}, function agent() {}]) {
      expect(play(`root { action [${name}] }`, self).errors[0]).toContain(`no method "${name}"`);
      const Say = jest.fn(() => SUCCEEDED);
      play(`root { action [Say, $${name}] }`, Object.assign(self, { Say }));
      expect(Say.mock.calls).toEqual([[undefined]]);
    }
  });

  it('cannot change the arguments that other agents get', () => {
    const text = '{ "type": "root", "child": { "type": "action", "call": "Take", "args": [[1, 2]] } }';
    const taken: number[] = [];
    const self = { Take: (list) => void taken.push(list.pop()) };
    const { world, tree } = play(text, self);
    world.spawn(tree, { self });
    expect(taken).toEqual([2, 2]);
  });

  it.each([
    ['action [Do]', 'must be State.SUCCEEDED or State.FAILED, but is 1'],
    ['flip { condition [Do] }', 'must be true or false, but is 1'],
    ['wait until(Do) then succeed', 'must be true or false, but is 1'],
  ])('must give a proper result in %s', (node, message) => {
    const { agent, errors } = play(`root { ${node} }`, { Do: () => 1 });
    expect([agent.outcome, errors]).toEqual(['failure', [expect.stringContaining(message)]]);
  });

  it('are asked once by a condition under a selector', () => {
    const Ask = jest.fn(() => true);
    play('root { selector { selector { sequence { condition [Ask] wait } } } }', { Ask });
    expect(Ask).toHaveBeenCalledTimes(1);
  });

  it('settle their own run with a Promise, and never a later one', async () => {
    const settle: ((state: string) => void)[] = [];
    const self = Object.assign(new Walker(), { Go: () => new Promise((resolve) => settle.push(resolve)) });
    const { agent, frames } = play('root { retry { action [Go] while(IsAwake) } }', self);
    self.awake = false;
    frames(1);
    self.awake = true;
    frames(1);
    settle[0](SUCCEEDED);
    await new Promise(setImmediate);
    expect(agent.state).toBe('running');
    settle[1](SUCCEEDED);
    await new Promise(setImmediate);
    expect(agent.outcome).toBe('success');
  });
});

describe('guards and callbacks', () => {
  it('stop a sequence as soon as one of its actions has turned the guard, and pair entry with exit', () => {
    const self = Object.assign(new Walker(), { Doze: () => ((self.awake = false), SUCCEEDED) });
    play('root { sequence while(IsAwake) entry(Say, 1) exit(Say) { action [Doze] action [Say, 2] } }', self);
    expect(self.said).toEqual([1, { succeeded: false, aborted: true }]);
  });

  it('are not read between the rounds of one frame and the next', () => {
    const self = Object.assign(new Walker(), { Doze: () => ((self.awake = false), SUCCEEDED) });
    const { agent, frames } = play('root { repeat while(IsAwake) { action [Doze] } }', self);
    self.awake = true;
    frames(1);
    expect(agent.state).toBe('running');
  });

  it('leave on suspension, and enter again on resuming', () => {
    const self = new Walker();
    const { agent } = play('root { wait entry(Say, "in") exit(Say) }', self);
    agent.suspend();
    agent.resume();
    agent.destroy();
    const aborted = { succeeded: false, aborted: true };
    expect(self.said).toEqual(['in', aborted, 'in', aborted]);
  });
});

describe('random numbers', () => {
  const sample = (node: string) => {
    const self = new Walker();
    play(`root { repeat { succeed { ${node} } } }`, self).frames(2000);
    return self.said;
  };

  it('follow the weights of a lotto, in which 0 is never drawn and a failing child can be', () => {
    const said = sample('lotto [3, 0, 1] { action [Say, 1] action [Say, 2] flip { condition [IsAwake] } }');
    expect(new Set(said)).toEqual(new Set([1]));
    expect(said.length / 2000).toBeCloseTo(0.75, 1);
  });

  it('cover both ends of a range of rounds', () => {
    const runs = sample('sequence { repeat [1, 3] { action [Say, "x"] } action [Say, " "] }')
      .join('')
      .split(' ');
    expect(new Set(runs.slice(0, -1))).toEqual(new Set(['x', 'xx', 'xxx']));
  });
});

describe('supplied nodes', () => {
  it('come before methods, and take the arguments as ports', () => {
    const heard: unknown[] = [];
    const Say = (ports) => bt.action((ctx) => void heard.push(ports[0].value, ports[1].get(ctx)));
    const self = new Walker();
    play('root { action [Say, 5, $awake] }', self, { nodes: { Say } });
    expect([heard, self.said]).toEqual([[5, true], []]);
  });

  it('make guards event-driven and exits graceful', () => {
    const nodes = { Alarm: bt.condition<any>((bb) => bb.alarm), Tidy: bt.wait(30) };
    const options = { nodes, blackboard: { alarm: false } };
    const { agent, world, frames } = play('root { wait until(Alarm) then succeed exit(Tidy) }', {}, options);
    expect(world.stats()).toMatchObject({ polledGuards: 0, frameWork: 0 });
    agent.blackboard.set('alarm', true);
    expect(agent.state).not.toBe('done');
    frames(3);
    expect(agent.outcome).toBe('success');
  });

  it('serve as entry and step callbacks, and as outside subtrees', () => {
    const calls: string[] = [];
    const log = (name: string) => bt.action(() => void calls.push(name));
    const nodes = { In: log('in'), Step: log('step'), Outside: bt.wait(25) };
    const { agent, frames } = play('root entry(In) step(Step) { branch [Outside] }', {}, { nodes });
    frames(3);
    expect([calls, agent.outcome]).toEqual([['in', 'step', 'step', 'step'], 'success']);
  });

  it('must be conditions to be guards', () => {
    expect(() => loadTree('root { wait while(X) }', { nodes: { X: bt.wait(1) } })).toThrow(
      'must be a condition',
    );
  });
});

describe('persistence', () => {
  const text = `root { repeat [4, 6] while(IsAwake) step(Tick) { all {
    sequence exit(Say) { wait [20, 50] action [Say, 1] }
    lotto { action [Say, 2] retry [2] { action [Miss] } }
  } } }`;
  const walker = () => Object.assign(new Walker(), { Tick() {}, Miss: () => FAILED });

  it.each([0, 1, 2, 3, 5, 8, 13])('carries on from a snapshot after %i frames', (count) => {
    const [self, twin] = [walker(), walker()];
    const { world, frames } = play(text, self);
    frames(count);
    twin.said = [...self.said];
    const saved = JSON.stringify(snapshot(world));
    const copy = restore(saved, { trees: [loadTree(text)], self: () => twin, clock: 'manual' });
    frames(60).forEach(() => copy.advance(10));
    expect(twin.said).toEqual(self.said);
    expect(copy.agents.get('ann')!.outcome).toBe('success');
  });

  it('replays a recording without the agent', () => {
    const { world, tree, frames } = play(text, walker());
    const recorder = record(world);
    frames(60);
    const replayed = replay(recorder.take(), { trees: [tree] });
    replayed.run();
    expect(replayed.world.agents.get('ann')!.outcome).toBe('success');
  });

  it('keeps the rounds of a loop through a reload, and takes the new limit', () => {
    const self = new Walker();
    const { world, tree, frames } = play('root { repeat [9] { action [Say, 1] } }', self);
    frames(1);
    reload(world, tree, loadTree('root { repeat [3] { action [Say, 2] } }'));
    frames(9);
    expect(self.said).toEqual([1, 1, 2]);
  });

  it.each(['wait', 'sequence { action [Say, 1] wait }'])('still guards after a reload to %s', (node) => {
    for (const guard of ['while(IsAwake)', 'until(IsAsleep)']) {
      const self = Object.assign(new Walker(), { IsAsleep: () => !self.awake });
      const { world, tree, agent, frames } = play(`root ${guard} { wait }`, self);
      reload(world, tree, loadTree(`root ${guard} { ${node} }`));
      frames(2);
      expect([agent.state, self.said]).toEqual(['running', node === 'wait' ? [] : [1]]);
      self.awake = false;
      frames(1);
      expect(agent.outcome).toBe('failure');
    }
  });
});
