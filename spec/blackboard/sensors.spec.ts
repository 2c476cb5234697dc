import * as bt from 'rx-behavior-tree';
import { NEVER, Subject } from 'rxjs';
import { leaf, on } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe('a sensor with a fallback', () => {
  function lidar() {
    const s = stage(on('clear', leaf('drive')), { clear: true });
    const source = new Subject();
    const connection = s.bb.connect('clear', source, { staleAfter: 100, fallback: false });
    return { ...s, source, connection };
  }

  test('it falls back once it has been silent for staleAfter, and recovers with its next value', () => {
    const s = lidar();
    s.advance(60);
    s.source.next(true);
    s.advance(200);
    expect(s.times('drive', 'done')).toEqual([160]);
    s.source.next(true);
    expect(s.bb.get('clear')).toBe(true);
    s.advance(100);
    expect(s.bb.get('clear')).toBe(false);
  });

  test('one that never speaks goes stale too', () => {
    const s = lidar();
    s.advance(100);
    expect(s.bb.get('clear')).toBe(false);
  });

  test('it falls back at once when it errors or completes', () => {
    const [broken, ended] = [lidar(), lidar()];
    broken.source.error(new Error('cable'));
    ended.source.complete();
    expect([broken.bb.get('clear'), ended.bb.get('clear')]).toEqual([false, false]);
    expect(broken.takeErrors()).toMatchObject([{ message: expect.stringMatching(/"clear".*cable/) }]);
  });

  test('disconnecting falls back, destroying leaves the value, and neither leaves a timer', () => {
    const [cut, gone] = [lidar(), lidar()];
    cut.connection.unsubscribe();
    gone.agent.destroy();
    expect([cut, gone].map((s) => [s.bb.get('clear'), s.world.stats().timers])).toEqual([
      [false, 0],
      [true, 0],
    ]);
  });

  test('staleAfter needs a fallback', () => {
    expect(() => lidar().bb.connect('clear', NEVER, { staleAfter: 5 } as any)).toThrow(/"clear".*fallback/);
  });

  test('run takes the same options', () => {
    const { world } = emptyStage();
    const complete = jest.fn();
    const sensors = { clear: { source: NEVER, staleAfter: 50, fallback: 'dead' } };
    bt.run(
      bt.waitUntil((bb: any) => bb.clear === 'dead'),
      { world, sensors },
    ).subscribe({ complete });
    world.advance(50);
    expect(complete).toHaveBeenCalled();
  });
});

describe('derived keys', () => {
  const defaults = () =>
    bt.derive(bt.derive({ health: 100, max: 100 }, { share: (bb) => bb.health / bb.max }), {
      hurt: (bb) => bb.share < 0.5,
    });

  test('one is never out of date, and guards and observers follow the keys behind it', () => {
    const s = stage(bt.selector([on('hurt', leaf('flee')), leaf('idle')]), defaults());
    const seen: unknown[] = [];
    s.bb.select('hurt').subscribe((hurt) => seen.push(hurt));
    s.world.batch(() => {
      s.bb.set('health', 10);
      expect(s.bb.get('share')).toBe(0.1);
      s.bb.set('max', 10);
    });
    expect(s.starts('flee')).toBe(0);
    s.bb.set('max', 50);
    expect([s.starts('flee'), seen, s.bb.values.hurt]).toEqual([1, [false, true], true]);
  });

  test('one follows a key on a shared board', () => {
    const { world, spawn } = emptyStage();
    const board = world.blackboard({ max: 100 });
    const s = spawn(
      bt.defineTree(
        defaults(),
        bt.waitUntil((bb) => bb.hurt),
      ),
      { shared: [board] },
    );
    board.set('max', 1000);
    expect(s.agent.outcome).toBe('success');
  });

  test('one cannot be written', () => {
    const { bb } = stage(leaf('a'), defaults());
    expect(() => bb.patch({ health: 1, hurt: true })).toThrow(/"hurt" is derived/);
    expect(bb.get('health')).toBe(100);
  });
});

describe('moving an agent to other boards', () => {
  function squads() {
    const { world, spawn } = emptyStage();
    const [red, blue] = [true, false].map((alarm) => world.blackboard({ alarm }));
    const tree = bt.defineTree({ alarm: false }, bt.selector([on('alarm', leaf('fight')), leaf('idle')]));
    return { world, red, blue, tree, ...spawn(tree, { shared: [red] }) };
  }

  test('it reacts to the new board, and no longer to the old', () => {
    const s = squads();
    const seen: unknown[] = [];
    s.bb.select('alarm').subscribe((alarm) => seen.push(alarm));
    s.agent.share([s.blue]);
    s.red.set('alarm', false);
    s.red.set('alarm', true);
    expect(s.state('idle')).toBe('running');
    s.blue.set('alarm', true);
    expect([s.state('fight'), seen]).toEqual(['running', [true, false, true]]);
  });

  test('a board with the same values disturbs nothing, and is followed all the same', () => {
    const s = squads();
    s.blue.set('alarm', true);
    s.clear();
    s.agent.share([s.blue]);
    expect(s.events).toEqual([]);
    s.blue.set('alarm', false);
    expect(s.state('idle')).toBe('running');
  });

  test('a key that is no longer shared returns to its default', () => {
    const s = squads();
    s.agent.share([]);
    expect([s.bb.get('alarm'), s.red.get('alarm')]).toEqual([false, true]);
  });

  test('a board that has none of the keys is refused, and nothing changes', () => {
    const s = squads();
    const typo = s.world.blackboard({ alram: true }, { name: 'squad' });
    expect(() => s.agent.share([s.blue, typo])).toThrow(/"squad".*"alram".*"alarm"/);
    expect(() => s.world.spawn(s.tree, { shared: [typo], self: {} })).toThrow(/"squad"/);
    expect([s.bb.get('alarm'), s.world.agents.size]).toEqual([true, 1]);
  });
});
