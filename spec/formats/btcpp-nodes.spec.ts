import * as bt from 'rx-behavior-tree';
import { BehaviorSubject } from 'rxjs';
import { play, subtree, xml } from './btcpp-support';

const IDLE = { polledGuards: 0, timers: 0, frameWork: 0 };
const check = (code: string) => `<ScriptCondition code="${code}"/>`;
const SKIP = '<A _skipIf="true"/>';

describe('reactive nodes', () => {
  const guarded =
    '<ReactiveFallback><ReactiveSequence><IsLow/><A/></ReactiveSequence><Slow/></ReactiveFallback>';

  it("watch the host's condition at no cost, and hand over once the outgoing branch has stopped", () => {
    const s = play(guarded, { low: false }, { nodes: { IsLow: bt.condition((bb: any) => bb.low) } });
    expect(s.world.stats()).toMatchObject(IDLE);
    s.bb.set('low', true);
    s.advance(99);
    expect(s.count('A.init')).toBe(0);
    s.advance(1);
    expect(s.active()).toEqual(['A']);
    expect(s.world.stats()).toMatchObject(IDLE);
  });

  it('never start a choice that went stale during a slow stop', () => {
    const s = play(guarded, { low: false }, { nodes: { IsLow: bt.condition((bb: any) => bb.low) } });
    s.bb.set('low', true);
    s.advance(50);
    s.bb.set('low', false);
    s.advance(50);
    expect([s.count('A.init'), s.count('Slow.init')]).toEqual([0, 2]);
  });

  it('follow a condition that is an Observable', () => {
    const low$ = new BehaviorSubject(true);
    const s = play(guarded, {}, { nodes: { IsLow: bt.condition(low$) } });
    expect(s.active()).toEqual(['A']);
    low$.next(false);
    expect(s.active()).toEqual(['Slow']);
  });

  it('run an earlier instant action once a frame, without disturbing the running child', () => {
    const s = play('<ReactiveSequence><Say text="x"/><Script code="n += 1"/><A/></ReactiveSequence>', {
      n: 0,
    });
    s.frames(3);
    expect([s.said.length, s.bb.get('n'), s.calls]).toEqual([4, 4, ['A.init', 'A.run']]);
  });

  it('keep serving that action while a timer changes a watched guard before every frame', () => {
    const nodes = {
      Has: bt.condition((bb: any) => bb.n),
      Tick: bt.forever(bt.sequence([bt.wait(5), bt.action((c: any) => c.blackboard.set('n', c.now))])),
    };
    const s = play(
      '<Parallel><Tick/><ReactiveSequence><Has/><Say text="x"/><A/></ReactiveSequence></Parallel>',
      { n: 1 },
      { nodes },
    );
    s.frames(3);
    expect(s.said.length).toBe(4);
  });

  it('fail in the frame in which that action does', () => {
    const s = play(
      '<ReactiveSequence><Ok/><A/></ReactiveSequence>',
      {},
      { nodes: { Ok: bt.action(({ now }) => now < 30) } },
    );
    s.advance(20);
    expect(s.active()).toEqual(['A']);
    s.advance(20);
    expect([s.agent.outcome, s.active()]).toEqual(['failure', []]);
  });

  it('stop the later child when an action that used to end at once keeps running', () => {
    const s = play(guarded.replace('Slow', 'B'), {}, { nodes: { IsLow: bt.action(({ now }) => now > 0) } });
    s.frames(2);
    expect([s.active(), s.count('A.init')]).toEqual([['A'], 1]);
  });

  it('see through fallbacks and subtrees to the conditions in them', () => {
    const ensure = subtree(
      'Ensure',
      `<Sequence><Fallback>${check('a')}<A/></Fallback><Fallback>${check('b')}<B/></Fallback></Sequence>`,
    );
    const s = play(
      xml('<ReactiveSequence><SubTree ID="Ensure" _autoremap="true"/><C/></ReactiveSequence>', ensure),
      { a: 1, b: 1 },
    );
    expect(s.world.stats()).toMatchObject(IDLE);
    s.bb.set('b', 0);
    expect(s.calls).toEqual(['C.init', 'C.run', 'C.stop', 'B.init', 'B.run']);
    s.bb.set('b', 1);
    s.finish('B');
    expect([s.active(), s.world.stats()]).toMatchObject([['C'], IDLE]);
  });

  it('suspend and resume in place', () => {
    const s = play(`<WhileDoElse>${check('a')}<A/><B/></WhileDoElse>`, { a: 1 });
    s.agent.suspend();
    s.bb.set('a', 0);
    s.agent.resume();
    expect([s.active(), s.count('A.init')]).toEqual([['B'], 1]);
  });

  it('let nothing start when a condition throws', () => {
    const s = play(`<WhileDoElse>${check('unset')}<A/><B/></WhileDoElse>`);
    expect([s.agent.outcome, s.calls, s.takeErrors().length]).toEqual(['failure', [], 1]);
  });
});

describe('skipping', () => {
  it.each([
    SKIP,
    `<Sequence>${SKIP}${SKIP}</Sequence>`,
    `<ReactiveFallback>${SKIP}</ReactiveFallback>`,
    `<SequenceWithMemory>${SKIP}${SKIP}</SequenceWithMemory>`,
    `<Inverter>${SKIP}</Inverter>`,
    `<ForceFailure>${SKIP}</ForceFailure>`,
    `<Timeout msec="5">${SKIP}</Timeout>`,
    `<Repeat num_cycles="-1">${SKIP}</Repeat>`,
    `<ParallelAll>${SKIP}${SKIP}</ParallelAll>`,
    `<Switch2 variable="a" case_1="a" case_2="b">${SKIP}<C/><C/></Switch2>`,
    `<RecoveryNode>${SKIP}<C/></RecoveryNode>`,
    `<RoundRobin>${SKIP}</RoundRobin>`,
    `<PipelineSequence>${SKIP}${SKIP}</PipelineSequence>`,
    `<TryCatch catch_on_halt="true">${SKIP}<C/></TryCatch>`,
  ])('passes over %s in a sequence and a fallback alike', (skipped) => {
    for (const parent of ['Sequence', 'Fallback', 'ReactiveSequence', 'ReactiveFallback'])
      expect(play(`<${parent}>${skipped}<B/></${parent}>`).calls).toEqual(['B.init', 'B.run']);
    expect(play(skipped).agent.outcome).toBe('success');
  });

  it("is a success to the host's own parents", () => {
    const nodes = { Not: (_, [child]) => bt.invert(child) };
    expect(play(`<Not>${SKIP}</Not>`, {}, { nodes }).agent.outcome).toBe('failure');
  });

  it('lets a child of a parallel start later', () => {
    const s = play('<Parallel><A _while="on"/><B/></Parallel>', { on: true });
    s.bb.set('on', false);
    expect([s.active(), s.world.stats()]).toMatchObject([['B'], IDLE]);
    s.bb.set('on', true);
    s.finish('B');
    expect([s.active(), s.agent.outcome]).toEqual([['A'], undefined]);
  });

  it('runs only _onHalted when _while turns false', () => {
    const s = play(`<A _while="on" _onHalted="log := 'halted'" _post="log := 'post'"/>`, { on: true });
    s.bb.set('on', false);
    expect(s.bb.get('log')).toBe('halted');
  });
});

describe('built-in nodes', () => {
  it.each([
    ['SequenceWithMemory', 4, 'B'],
    ['SequenceStar', 3, 'A'],
  ])(
    '%s of version %i goes on with %s after a halt, and keeps its place after a failure',
    (tag, version, next) => {
      const body = `<RetryUntilSuccessful num_attempts="2"><${tag}><A/><B/></${tag}></RetryUntilSuccessful>`;
      const s = play(xml(body, '', `BTCPP_format="${version}"`));
      s.finish('A');
      s.finish('B', bt.FAILURE);
      expect(s.active()).toEqual(['B']);
      void s.agent.stop();
      s.agent.start();
      expect(s.active()).toEqual([next]);
    },
  );

  it('Sleep, Delay and Timeout take their times from constants and keys', () => {
    const s = play(
      '<Sequence><Sleep msec="{t}"/><Delay delay_msec="20"><Timeout msec="{t}"><A/></Timeout></Delay></Sequence>',
      { t: 10 },
    );
    s.advance(29);
    expect(s.active()).toEqual([]);
    s.advance(10);
    expect(s.active()).toEqual(['A']);
    s.advance(1);
    expect(s.agent.outcome).toBe('failure');
  });

  it('a count may be a key, and a bad one is named', () => {
    const body = '<Repeat num_cycles="{n}"><Say text="x"/></Repeat>';
    expect(play(body, { n: 3 }).said).toHaveLength(3);
    expect(play(body, { n: 'many' }).takeErrors()[0].message).toMatch(/"num_cycles".*"many".*key "n"/);
  });

  it('an endless loop runs an instant child once a frame, and sleeps on a condition', () => {
    const busy = play('<KeepRunningUntilFailure><Say text="x"/></KeepRunningUntilFailure>');
    busy.frames(2);
    expect(busy.said).toHaveLength(3);
    const s = play(`<RetryUntilSuccessful num_attempts="-1">${check('go')}</RetryUntilSuccessful>`, {
      go: 0,
    });
    expect(s.world.stats()).toMatchObject(IDLE);
    s.bb.set('go', 1);
    expect(s.agent.outcome).toBe('success');
  });

  it('Loop nodes go through a list in the file, or drain a key', () => {
    expect(play('<LoopDouble queue="1;2.5" value="{v}"><Say text="{v}"/></LoopDouble>').said).toEqual([
      1, 2.5,
    ]);
    const s = play('<LoopString queue="{q}" value="{v}" if_empty="RUNNING"><Say text="{v}"/></LoopString>', {
      q: ['a'],
    });
    s.bb.push('q', 'b');
    expect([s.said, s.bb.get('q')]).toEqual([['a', 'b'], []]);
  });

  it('SetBlackboard copies keys and keeps the type of a number, and UnsetBlackboard clears', () => {
    const s = play(
      '<Sequence><SetBlackboard output_key="n" value="7"/><SetBlackboard output_key="{m}" value="{n}"/><UnsetBlackboard key="n"/></Sequence>',
      { n: 0 },
    );
    expect({ ...s.bb.values }).toEqual({ n: undefined, m: 7 });
  });

  it.each([
    '<WaitValueUpdate entry="{v}"><Say text="{v}"/></WaitValueUpdate>',
    '<SkipUnlessUpdated entry="v"><Say text="{v}"/></SkipUnlessUpdated>',
    '<ForceSuccess><Sequence><WasEntryUpdated entry="v"/><Say text="{v}"/></Sequence></ForceSuccess>',
  ])('%s runs once for each new value', (body) => {
    const s = play(`<KeepRunningUntilFailure>${body}</KeepRunningUntilFailure>`, { v: 1 });
    s.frames(3);
    s.bb.set('v', 2);
    s.frames(3);
    expect([s.said, s.world.stats()]).toMatchObject([[1, 2], IDLE]);
  });

  it('Precondition can wait, and then lets its child finish', () => {
    const s = play('<Precondition if="go" else="RUNNING"><A/></Precondition>', { go: false });
    expect(s.active()).toEqual([]);
    s.bb.set('go', true);
    s.bb.set('go', false);
    expect(s.active()).toEqual(['A']);
  });

  it('TryCatch cleans up after a failure and, if asked, after a halt', () => {
    const body = '<TryCatch catch_on_halt="true"><A/><Say text="caught"/></TryCatch>';
    const [passed, failed, halted] = [play(body), play(body), play(body)];
    passed.finish('A');
    failed.finish('A', bt.FAILURE);
    void halted.agent.stop();
    expect([passed, failed, halted].map((s) => [s.agent.outcome, s.said.length])).toEqual([
      ['success', 0],
      ['failure', 1],
      ['stopped', 1],
    ]);
  });

  it("Switch and scripts know the host's enums", () => {
    const body = `<Switch2 variable="{c}" case_1="RED" case_2="1.0" _while="c != OFF"><A/><B/><C/></Switch2>`;
    const s = play(body, { c: 5 }, { enums: { RED: 5, OFF: 9 } });
    expect(s.active()).toEqual(['A']);
    s.bb.set('c', 1);
    expect(s.active()).toEqual(['B']);
    s.bb.set('c', 9);
    expect(s.active()).toEqual([]);
  });

  it('BlackboardCheck stops its child when the values part', () => {
    const s = play('<BlackboardCheckInt value_A="{n}" value_B="1"><A/></BlackboardCheckInt>', { n: 1 });
    s.bb.set('n', 2);
    expect([s.agent.outcome, s.count('A.stop')]).toEqual(['failure', 1]);
  });

  it('RoundRobin with no wrap_around fails at its last child', () => {
    const s = play(
      '<Repeat num_cycles="9"><RoundRobin wrap_around="false"><Say text="1"/><Say text="2"/></RoundRobin></Repeat>',
    );
    expect([s.said, s.agent.outcome]).toEqual([['1', '2'], 'failure']);
  });

  it('PipelineSequence needs no frames for a RateController, and fails with an earlier child', () => {
    const s = play('<PipelineSequence><RateController hz="2"><A/></RateController><B/></PipelineSequence>');
    s.finish('A');
    expect(s.world.stats()).toMatchObject({ ...IDLE, timers: 1 });
    s.advance(500);
    expect(s.active()).toEqual(['A', 'B']);
    s.finish('A', bt.FAILURE);
    expect([s.agent.outcome, s.active()]).toEqual(['failure', []]);
  });
});
