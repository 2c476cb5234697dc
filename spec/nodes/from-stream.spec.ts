import * as bt from 'rx-behavior-tree';
import { map, of, startWith, timer } from 'rxjs';
import { source } from '../support/async.js';
import { leaf, on } from '../support/leaves.js';
import { stage } from '../support/stage.js';

type Report = { state: bt.State; outcome?: bt.Outcome };

/** A stream leaf whose answers the test gives by hand. */
function puppet(wrap = (node) => node) {
  const answers = source<Report>();
  const commands: string[] = [];
  const node = bt.fromStream(
    (commands$) => {
      commands$.subscribe((command) => commands.push(command));
      return answers.$;
    },
    { name: 'a' },
  );
  const say = (state: bt.State, outcome?: bt.Outcome) => answers.next({ state, outcome });
  return { ...stage(wrap(node), { alarm: false }), answers, commands, say };
}

describe('fromStream', () => {
  test('it is initializing until its stream says running', () => {
    const s = puppet();
    s.say('initializing');
    expect(s.trace()).toEqual(['a initializing']);
    s.say('running');
    expect(s.trace()).toEqual(['a initializing', 'a running']);
  });

  test.each([bt.SUCCESS, bt.FAILURE])(
    'done with %s ends it in the usual shape, and lets the stream go',
    (outcome) => {
      const s = puppet();
      s.say('running');
      s.say('done', outcome);
      expect(s.trace()).toEqual(['a initializing', 'a running', 'a stopping', `a done(${outcome})`]);
      expect([s.answers.open, s.commands]).toEqual([0, []]);
    },
  );

  test('a stream may give its whole life on subscription', () => {
    const life = of<Report[]>(
      { state: 'running' },
      { state: 'stopping' },
      { state: 'done', outcome: 'success' },
    );
    const s = stage(bt.fromStream(() => life, { name: 'a' }));
    expect(s.trace()).toEqual(['a initializing', 'a running', 'a stopping', 'a done(success)']);
  });

  test('a stream that stops by itself holds its parent until it says done', () => {
    const s = puppet((node) => bt.sequence([node, leaf('b')]));
    s.say('running');
    s.say('stopping');
    expect(s.starts('b')).toBe(0);
    s.say('done', 'success');
    expect(s.state('b')).toBe('running');
  });

  test('a hand-over sends stop, and waits for done', () => {
    const s = puppet((node) => bt.selector([on('alarm', leaf('flee')), node]));
    s.say('running');
    s.bb.set('alarm', true);
    expect([s.commands, s.state('a'), s.starts('flee')]).toEqual([['stop'], 'stopping', 0]);
    s.say('done', 'stopped');
    expect([s.outcomes('a'), s.state('flee')]).toEqual([['stopped'], 'running']);
  });

  test('a stream may answer a command at once', () => {
    const answer = { stop: 'done', suspend: 'suspended', resume: 'running' } as const;
    const s = stage(
      bt.fromStream(
        (commands$) =>
          commands$.pipe(
            map((command): Report => ({ state: answer[command] })),
            startWith<Report>({ state: 'running' }),
          ),
        { name: 'a' },
      ),
    );
    s.agent.suspend();
    s.agent.resume();
    s.agent.stop();
    expect(s.states('a').slice(2)).toEqual([
      'suspending',
      'suspended',
      'resuming',
      'running',
      'stopping',
      'done',
    ]);
  });

  test('suspend and resume are sent over one subscription, and each waits for its answer', () => {
    const s = puppet();
    s.say('running');
    s.agent.suspend();
    expect(s.state('a')).toBe('suspending');
    s.say('suspended');
    s.agent.resume();
    expect(s.state('a')).toBe('resuming');
    s.say('running');
    expect([s.state('a'), s.commands, s.answers.opened]).toEqual(['running', ['suspend', 'resume'], 1]);
  });

  test('a stream that never answers a stop meets the deadline', () => {
    const s = puppet();
    s.say('running');
    s.agent.stop();
    s.advance(30_000);
    expect([s.outcomes('a'), s.answers.open, s.takeErrors().length]).toEqual([['stopped'], 0, 1]);
  });

  test('a stream that errors fails the node', () => {
    const s = puppet();
    const boom = new Error('boom');
    s.say('running');
    s.answers.error(boom);
    expect(s.eventsOf('a', 'done')).toMatchObject([{ outcome: 'failure', error: boom }]);
    expect(s.takeErrors()).toMatchObject([{ path: 'a', cause: boom }]);
  });

  test('destroy lets the stream go without waiting', () => {
    const s = puppet();
    s.say('running');
    s.agent.destroy();
    expect([s.outcomes('a'), s.answers.open]).toEqual([['stopped'], 0]);
  });

  test('each activation calls the factory anew, with its context', () => {
    const factory = jest.fn((_, ctx) =>
      timer(10, ctx.scheduler).pipe(map((): Report => ({ state: 'done', outcome: 'success' }))),
    );
    const s = stage(bt.repeat(bt.fromStream(factory), { times: 3 }));
    s.advance(30);
    expect([factory.mock.calls.length, s.agent.outcome]).toEqual([3, 'success']);
  });
});
