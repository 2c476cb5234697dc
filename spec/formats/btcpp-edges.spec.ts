import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile } from 'rx-behavior-tree/formats';
import { errorsIn, play, stub, subtree, xml } from './btcpp-support';

const say = (text: string) => `<Say text="${text}"/>`;
const warningsIn = (text: string, options = {}) =>
  readTreeFile(text, options, stub).warnings.map(({ message }) => message);

describe('XML that the original takes', () => {
  it.each([
    ['dashes in a comment', xml(say('a'), '<!-- x --- "y ---->'), 'a'],
    ['a comment in a value', xml(say('<!-- a -- b -->')), '<!-- a -- b -->'],
    ['attributes with no space between', xml('<Say name="n"text="a"/>'), 'a'],
    ['a line break in a value', xml(say('a\r\nb')), 'a\nb'],
    ['text and elements after the root', `${xml(say('a'))} old ${subtree('Main', say('b'))}`, 'a'],
    ['an unknown section', xml(say('a'), '<Metadata><x/></Metadata>'), 'a'],
    ['a tree defined twice in version 4', xml(say('a'), subtree('Main', say('b'))), 'b'],
    ['a tree defined twice in version 3', xml(say('a'), subtree('Main', say('b')), ''), 'a'],
    ['a Switch with no variable', xml(`<Switch2>${say('a')}${say('b')}${say('c')}</Switch2>`), 'c'],
  ])('may have %s', (_, text, said) => expect(play(text).said).toEqual([said]));

  it("has its own tree win over an included one's, wherever the include stands", () => {
    const resolve = () => `<root>${subtree('Main', say('included'))}</root>`;
    expect(play(xml(say('own'), '<include path="a.xml"/>'), {}, { resolve }).said).toEqual(['own']);
  });

  it('gets warnings, and no errors, for what is only doubtful', () => {
    const model = '<TreeNodesModel><SubTree ID="S"><input_port name="goal"/></SubTree></TreeNodesModel>';
    const body = '<Sequence _skipif="x"><Sleep msec="1e3"/><Go to="{waypoint}"/><SubTree ID="S"/></Sequence>';
    const text = xml(body, `${subtree('S', '<AlwaysSuccess/>')}${model}<Behaviortree/>`);
    const options = { blackboard: { waypoints: [] }, nodes: { Go: bt.wait(1) } };
    expect(errorsIn(text, options)).toEqual([]);
    expect(warningsIn(text, options)).toEqual(
      [/"_skipIf"/, /reads "1e3" as 1/, /"waypoints"/, /"goal" of S has no default/, /"BehaviorTree"/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
  });
});

describe('counts and times', () => {
  it.each([
    ['2.9', 2],
    ['2 times', 2],
    ['-2', 0],
  ])('num_cycles="%s" makes %i rounds', (count, rounds) => {
    const { said, agent } = play(`<Repeat num_cycles="${count}">${say('a')}</Repeat>`);
    expect([said.length, agent.outcome]).toEqual([rounds, 'success']);
  });

  it.each(['0', '{none}'])('a Sleep of %s is over at once', (time) => {
    expect(play(`<Sleep msec="${time}"/>`, { none: 0 }).agent.outcome).toBe('success');
  });

  it.each([
    ['success_count="0"', 'success'],
    ['failure_count="0"', 'failure'],
  ])('a Parallel with %s ends once its first child has started', (port, outcome) => {
    const s = play(`<Parallel ${port}><A/><B/></Parallel>`);
    expect([s.agent.outcome, s.count('A.init'), s.count('B.init')]).toEqual([outcome, 1, 0]);
  });
});

describe('data', () => {
  it('a script may come from a key, and is watched there', () => {
    const blackboard = { work: "r := 'hi'", test: 'hp > 1', hp: 5 };
    const body = `<Script code="{work}"/>${say('{r}')}<ReactiveSequence><ScriptCondition code="{test}"/><A/></ReactiveSequence>`;
    const s = play(`<Sequence>${body}</Sequence>`, blackboard);
    expect([s.said, s.active()]).toEqual([['hi'], ['A']]);
    s.bb.set('test', 'hp > 9');
    expect(s.agent.outcome).toBe('failure');
  });

  it('a status may come from a key', () => {
    const body = '<Precondition if="false" else="{status}"><A/></Precondition>';
    expect(['SUCCESS', 'FAILURE'].map((status) => play(body, { status }).agent.outcome)).toEqual([
      'success',
      'failure',
    ]);
  });

  it('SetBlackboard of a key with no value is a plain failure', () => {
    expect(play('<Inverter><SetBlackboard value="{no}" output_key="x"/></Inverter>').agent.outcome).toBe(
      'success',
    );
  });

  it('a queue of texts keeps its empty items', () => {
    expect(play(`<LoopString queue="a;;b;" value="{v}">${say('{v}')}</LoopString>`).said).toEqual([
      'a',
      '',
      'b',
    ]);
  });

  it('a Switch of version 3 compares texts as texts', () => {
    const body = `<Switch2 variable="{v}" case_1="1" case_2="1.0">${say('a')}${say('b')}${say('c')}</Switch2>`;
    expect([play(xml(body, '', ''), { v: '1.0' }).said, play(body, { v: '1.0' }).said]).toEqual([
      ['b'],
      ['a'],
    ]);
  });
});

describe('a file with no version', () => {
  const calling = (ports: string, more = '') =>
    xml(`<Sequence>${more}<SubTree ID="S" ${ports}/></Sequence>`, subtree('S', say('{p}')), '');

  it.each([
    ['a key in braces', calling('p="k" q="{k}"')],
    ['a node of version 4', calling('p="k"', '<Script code="x := 1"/>')],
  ])('is version 4 if it has %s', (_, text) => {
    expect([play(text, { k: 'key' }).said, warningsIn(text)]).toEqual([['k'], []]);
  });

  it('says so if the version would change what it does', () => {
    expect(warningsIn(calling('p="k"'))).toEqual([expect.stringMatching(/states no version/)]);
    expect(warningsIn(calling('p="k"'), { xmlVersion: 3 })).toEqual([]);
  });
});

describe('Nav2', () => {
  it('RoundRobin wraps around until the release that has wrap_around', () => {
    const body = `<Repeat num_cycles="2"><RoundRobin>${say('a')}${say('b')}</RoundRobin></Repeat>`;
    const outcomes = [undefined, 'kilted', 'lyrical'].map((nav2) => play(body, {}, { nav2 }).agent.outcome);
    expect(outcomes).toEqual(['success', 'success', 'failure']);
    expect([warningsIn(xml(body)).length, warningsIn(xml(body), { nav2: 'jazzy' }).length]).toEqual([1, 0]);
    expect(() => loadTree(xml(body), { nav2: 'new' as never })).toThrow('must be one of');
  });

  it('NonblockingSequence runs every child at once, and each again until all have succeeded', () => {
    const s = play(`<NonblockingSequence><Sleep msec="25"/>${say('a')}</NonblockingSequence>`);
    for (let frame = 0; frame < 3; frame++) s.world.advance(10);
    expect([s.said.length, s.agent.outcome]).toEqual([3, 'success']);
  });

  it('PersistentSequence goes on from the index in its key', () => {
    const s = play(
      `<PersistentSequence current_child_idx="{i}">${say('a')}${say('b')}<A/></PersistentSequence>`,
      { i: 1 },
    );
    void s.agent.stop();
    s.agent.start();
    expect([s.said, s.bb.get('i'), s.count('A.init')]).toEqual([['b'], 2, 2]);
  });

  it('SingleTrigger fails when a pipeline runs it again', () => {
    const s = play(`<PipelineSequence><SingleTrigger>${say('a')}</SingleTrigger><A/></PipelineSequence>`);
    s.world.advance(10);
    expect([s.said, s.agent.outcome]).toEqual([['a'], 'failure']);
  });
});
