import * as bt from 'rx-behavior-tree';
import { tap } from 'rxjs';
import { fails, key, leaf, on, pausable, succeeds, takes, takesFrames } from '../support/leaves.js';
import { parents, transparentParents } from '../support/parents.js';
import { stage } from '../support/stage.js';

describe('S5. Stop or suspend', () => {
  const suspending = (branches, defaults = {}) =>
    stage(bt.selector(branches, { preempt: 'suspend' }), { alarm: false, ...defaults });
  const clearsAlarm = (ctx) => takes(10)(ctx).pipe(tap(() => ctx.blackboard.set('alarm', false)));

  test.each([
    [undefined, 'done'],
    ['stop', 'done'],
    ['suspend', 'suspended'],
  ] as const)('S5: with preempt %s, a displaced branch is %s', (preempt, state) => {
    const s = stage(bt.selector([on('alarm', leaf('flee')), leaf('patrol')], { preempt }), { alarm: false });
    s.bb.set('alarm', true);
    expect([s.state('patrol'), s.state('flee')]).toEqual([state, 'running']);
  });

  test('S5: a function decides each time, from both branches and the blackboard', () => {
    const asked = jest.fn();
    const preempt = (outgoing, incoming, bb) => {
      asked(outgoing.name, incoming.name);
      return bb.alarm > 1 ? 'stop' : 'suspend';
    };
    const s = stage(
      bt.selector([on('alarm', leaf('flee'), { name: 'danger' }), leaf('patrol')], { preempt }),
      { alarm: 0 },
    );
    s.bb.set('alarm', 1);
    expect(s.state('patrol')).toBe('suspended');
    s.bb.set('alarm', 0);
    s.bb.set('alarm', 2);
    expect(s.state('patrol')).toBe('done');
    expect(asked.mock.calls).toEqual([
      ['patrol', 'danger'],
      ['patrol', 'danger'],
    ]);
  });

  test.each([
    ['succeeds', clearsAlarm],
    ['fails', takes(10, bt.FAILURE)],
  ])('S5: when the interrupter %s, the suspended branch is resumed', (_, run) => {
    const s = suspending([on('alarm', leaf('look', { run })), pausable('patrol')]);
    s.bb.set('alarm', true);
    s.advance(100);
    expect([s.starts('look'), s.starts('patrol'), s.state('patrol')]).toEqual([1, 1, 'running']);
  });

  test('S5: choosing again keeps the marks of failed branches', () => {
    const s = suspending([on('alarm', leaf('look', { run: clearsAlarm })), fails('b'), leaf('patrol')]);
    s.bb.set('alarm', true);
    s.advance(10);
    expect([s.starts('b'), s.state('patrol')]).toEqual([1, 'running']);
  });

  test('S5: an interrupter that succeeded and is still ready runs again', () => {
    const s = suspending([on('alarm', succeeds('look', 10)), leaf('patrol')]);
    s.bb.set('alarm', true);
    s.advance(25);
    expect([s.starts('look'), s.states('patrol').slice(2)]).toEqual([3, ['suspending', 'suspended']]);
  });

  test('S5: an instant interrupter runs once a frame', () => {
    const s = suspending([on('alarm', succeeds('look')), leaf('patrol')]);
    s.bb.set('alarm', true);
    s.frames(2);
    expect(s.times('look', 'done')).toEqual([0, 10, 20]);
    s.bb.set('alarm', false);
    s.frames();
    expect(s.state('patrol')).toBe('running');
  });

  test.each(transparentParents)(
    'S5: a branch whose when under a %s no longer holds is stopped on its turn, not resumed',
    (_, wrap) => {
      const s = suspending([on('alarm', leaf('flee')), wrap(on('duty', pausable('patrol'))), leaf('idle')], {
        duty: true,
      });
      s.bb.set('alarm', true);
      s.bb.set('duty', false);
      expect(s.state('patrol')).toBe('suspended');
      s.clear();
      s.bb.set('alarm', false);
      expect(s.trace('patrol', 'idle')).toEqual([
        'patrol stopping',
        'patrol done(stopped)',
        'idle initializing',
        'idle running',
      ]);
    },
  );

  test('S5: a guard that dipped and came back during the suspension does no harm', () => {
    const s = suspending([on('alarm', leaf('flee')), on('duty', pausable('patrol'))], { duty: true });
    s.bb.set('alarm', true);
    s.bb.set('duty', false);
    s.bb.patch({ duty: true, alarm: false });
    expect([s.starts('patrol'), s.state('patrol')]).toEqual([1, 'running']);
  });

  test('S5: conditions and whens already passed are not read again', () => {
    const steps = bt.sequence([bt.condition(key('duty')), on('duty', succeeds('a')), pausable('patrol')]);
    const s = suspending([on('alarm', leaf('flee')), steps], { duty: true });
    s.bb.set('alarm', true);
    s.bb.patch({ duty: false, alarm: false });
    expect([s.starts('patrol'), s.state('patrol')]).toEqual([1, 'running']);
  });

  describe('with two suspended branches', () => {
    function stacked() {
      const slow = (name) => pausable(name, { stop: takes(10) });
      const s = suspending([on('alarm', slow('a')), on('noise', slow('b')), slow('c')], { noise: false });
      s.bb.set('noise', true);
      s.bb.set('alarm', true);
      return s;
    }

    test('S5: each is resumed in its turn', () => {
      const s = stacked();
      s.bb.set('alarm', false);
      s.advance(10);
      expect([s.state('b'), s.state('c')]).toEqual(['running', 'suspended']);
      s.bb.set('noise', false);
      s.advance(10);
      expect([s.starts('b'), s.starts('c'), s.state('c')]).toEqual([1, 1, 'running']);
    });

    test('S5: a stop takes the active branch, then the suspended ones one at a time, latest first', () => {
      const s = stacked();
      s.agent.stop();
      s.advance(100);
      expect(['a', 'b', 'c'].flatMap((name) => s.times(name, 'stopping'))).toEqual([0, 10, 20]);
      expect(s.times('selector', 'done')).toEqual([30]);
    });

    test('S5: resuming the selector resumes only the branch that was active', () => {
      const s = stacked();
      s.agent.suspend();
      s.agent.resume();
      expect(['a', 'b', 'c'].map(s.state)).toEqual(['running', 'suspended', 'suspended']);
    });
  });
});

describe('S6. Parallel', () => {
  test('S6: children start in order and run side by side', () => {
    const s = stage(bt.parallel([leaf('a', { init: takes(10) }), leaf('b'), leaf('c')]));
    expect(s.calls.filter((call) => call.endsWith('init'))).toEqual(['a.init', 'b.init', 'c.init']);
    expect(['a', 'b', 'c'].map(s.state)).toEqual(['initializing', 'running', 'running']);
  });

  test.each([
    ['success', succeeds, { success: 1 }],
    ['failure', fails, {}],
    ['success', succeeds, { main: 1 }],
  ])('S6: once %s is certain, later children stay unstarted', (outcome, ends, options) => {
    const s = stage(bt.parallel([leaf('a'), ends('b'), leaf('c')], options));
    expect([s.outcomes('a'), s.starts('c'), s.agent.outcome]).toEqual([['stopped'], 0, outcome]);
  });

  test('S6: the rest are stopped together, and the parallel is done with the last', () => {
    const s = stage(
      bt.parallel([leaf('a', { stop: takes(50) }), leaf('b', { stop: takes(20) }), fails('c', 10)]),
    );
    s.advance(100);
    expect([s.times('a', 'stopping'), s.times('b', 'stopping')]).toEqual([[10], [10]]);
    expect([s.times('b', 'done'), s.times('parallel', 'done')]).toEqual([[30], [60]]);
  });

  test("S6: the losers do not wait for the winner's slow stop", () => {
    const s = stage(bt.parallel([leaf('a', { run: takes(10), stop: takes(50) }), leaf('b')], { success: 1 }));
    s.advance(100);
    expect([s.times('b', 'done'), s.times('parallel', 'done')]).toEqual([[10], [60]]);
  });

  test.each(parents)(
    'S6: a winner stops each loser under a %s once, as stopped and not failed',
    (_, wrap) => {
      const inner = bt.parallel([leaf('a'), leaf('b')], { name: 'inner' });
      const s = stage(bt.parallel([wrap(inner), succeeds('winner', 10)], { success: 1 }));
      s.advance(10);
      expect(['a', 'b', 'inner', 'parent'].flatMap(s.outcomes)).toEqual(Array(4).fill('stopped'));
      expect([s.count('a.stop'), s.count('b.stop'), s.agent.outcome]).toEqual([1, 1, 'success']);
    },
  );

  test('S6: Look runs on through the three frames that Drive needs to stop', () => {
    const drive = bt.selector([on('fuel', leaf('drive', { stop: takesFrames(3) })), leaf('walk')]);
    const s = stage(bt.parallel([drive, leaf('look', { run: () => bt.RUNNING })]), { fuel: true });
    s.clear();
    s.bb.set('fuel', false);
    s.frames(3);
    expect([s.count('look.run'), s.times('drive', 'done'), s.trace('look')]).toEqual([3, [30], []]);
  });

  test.each([
    ['success', succeeds],
    ['failure', fails],
  ])("S6: with main, that child's %s is the result and the others are ignored", (outcome, ends) => {
    const s = stage(bt.parallel([fails('a'), succeeds('b'), ends('main', 50), leaf('d')], { main: 2 }));
    expect(s.agent.state).toBe('running');
    s.advance(50);
    expect([s.agent.outcome, s.outcomes('d')]).toEqual([outcome, ['stopped']]);
  });
});

describe('S7. Distractions', () => {
  function pub() {
    const judge = bt.action<{ noise: number; alarm: boolean }>(({ blackboard }) =>
      blackboard.patch({ alarm: blackboard.get('noise') > 5, noise: 0 }),
    );
    const appraise = bt.forever(on('noise', bt.sequence([bt.wait(200, { name: 'weigh' }), judge])));
    const main = bt.selector([on('alarm', leaf('fight')), leaf('drink')], { name: 'main' });
    const s = stage(bt.parallel([main, appraise], { main: 0 }), { noise: 0, alarm: false });
    s.clear();
    return s;
  }

  test('S7: the main branch emits nothing for a stimulus that is dismissed', () => {
    const s = pub();
    s.bb.set('noise', 2);
    s.advance(1000);
    expect([s.outcomes('weigh'), s.trace('main', 'drink', 'fight')]).toEqual([['success'], []]);
  });

  test('S7: a stimulus that matters interrupts only once it has been weighed', () => {
    const s = pub();
    s.bb.set('noise', 9);
    s.advance(1000);
    expect([s.times('drink', 'stopping'), s.state('fight')]).toEqual([[200], 'running']);
  });

  const filtered = (options) => stage(bt.selector([on('x', leaf('a'), options), leaf('idle')]), { x: 0 });
  function play(s, ...steps: [value: number, ms: number][]) {
    for (const [value, ms] of steps) {
      s.bb.set('x', value);
      s.advance(ms);
    }
  }

  test('S7: holdFor lets a guard in only after it has held without a break', () => {
    const s = filtered({ holdFor: 100 });
    play(s, [1, 90], [0, 10], [1, 500], [0, 0]);
    expect([s.times('a', 'initializing'), s.times('a', 'done')]).toEqual([[200], [600]]);
  });

  test('S7: a change between truthy values does not restart holdFor', () => {
    const s = filtered({ holdFor: 100 });
    play(s, [1, 60], [2, 500]);
    expect(s.times('a', 'initializing')).toEqual([100]);
  });

  test('S7: releaseAfter lets a guard go only after it has been falsy without a break', () => {
    const s = filtered({ releaseAfter: 100 });
    play(s, [1, 10], [0, 90], [1, 100], [0, 500]);
    expect([s.times('a', 'initializing'), s.times('a', 'done')]).toEqual([[0], [300]]);
  });

  test('S7: holdFor and releaseAfter work together', () => {
    const s = filtered({ holdFor: 50, releaseAfter: 100 });
    play(s, [1, 60], [0, 60], [1, 10], [0, 500]);
    expect([s.times('a', 'initializing'), s.times('a', 'done')]).toEqual([[50], [230]]);
  });
});
