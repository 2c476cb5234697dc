import * as bt from 'rx-behavior-tree';
import { readTreeFile } from 'rx-behavior-tree/formats';
import { manualWorld, restored, saved } from '../support/persistence';
import { play, stub, subtree, xml } from './btcpp-support';

const say = (text: string) => `<Say text="${text}"/>`;
const inTurn = (...steps: string[]) => `<Sequence>${steps.join('')}</Sequence>`;

describe.each(['ReactiveSequence', 'PipelineSequence'])('an earlier child of a %s', (tag) => {
  const file = `<${tag}><Safe/><Move/></${tag}>`;
  const nodes = {
    Safe: bt.action(({ now }) => now < 30),
    Move: bt.action(({ now }) => (now < 30 ? bt.RUNNING : bt.SUCCESS)),
  };

  it('fails it in the frame in which the running child would have succeeded', () => {
    const s = play(file, {}, { nodes });
    for (let frame = 0; frame < 3; frame++) s.advance(10);
    expect(s.agent.outcome).toBe('failure');
  });

  it('still comes first after a restore', () => {
    const { tree } = play(file, {}, { nodes });
    const { world } = manualWorld();
    world.spawn(tree, { id: 'a' });
    for (let frame = 0; frame < 2; frame++) world.advance(10);
    const copy = restored(saved(world), { trees: [tree] }).world;
    copy.advance(10);
    expect(copy.agents.get('a')!.outcome).toBe('failure');
  });
});

describe('a loop over a key that holds text', () => {
  const loop = (body: string) => `<LoopString queue="{q}" value="{v}">${body}</LoopString>`;

  it('leaves the text, and goes through it again the next time', () => {
    const s = play(inTurn(loop(say('{v}')), loop(say('{v}'))), { q: 'a;b' });
    expect([s.said, s.bb.get('q')]).toEqual([['a', 'b', 'a', 'b'], 'a;b']);
  });

  it('goes on where it was after a restore', () => {
    const s = play(loop(inTurn(say('{v}'), '<Sleep msec="10"/>')), { q: 'a;b;c' });
    const { world } = manualWorld();
    world.spawn(s.tree);
    world.advance(10);
    s.said.length = 0;
    restored(saved(world), { trees: [s.tree] }).world.advance(100);
    expect(s.said).toEqual(['c']);
  });
});

describe('a key in braces that holds the name of another', () => {
  it('has SetBlackboard write that one, also from a subtree', () => {
    const call = '<SubTree ID="S" dest="answer" _autoremap="true"/>';
    const set = subtree('S', '<SetBlackboard output_key="{dest}" value="yes"/>');
    expect(play(xml(inTurn(call, say('{answer}')), set)).said).toEqual(['yes']);
  });

  it('has UnsetBlackboard clear that one', () => {
    const s = play('<UnsetBlackboard key="{where}"/>', { where: 'target', target: 'old' });
    expect({ ...s.bb.values }).toEqual({ where: 'target', target: undefined });
  });

  it("does not reach a caller's key that the subtree cannot see", () => {
    const set = subtree('S', '<SetBlackboard output_key="{dest}" value="yes"/>');
    expect(play(xml('<SubTree ID="S" dest="answer"/>', set), { answer: 'no' }).bb.get('answer')).toBe('no');
  });
});

it.each(['_autoremap="true"', 'goal="{goal}"'])("UnsetBlackboard leaves a caller's key, with %s", (remap) => {
  const file = xml(`<SubTree ID="S" ${remap}/>`, subtree('S', '<UnsetBlackboard key="goal"/>'));
  expect(play(file, { goal: 'dock' }).bb.get('goal')).toBe('dock');
});

it.each([
  [true, '1'],
  [false, '0'],
  [0.1 + 0.2, '0.3'],
  ['', ''],
])('Switch matches %p with the case %p', (value, text) => {
  const cases = ['first', 'second', 'default'].map(say).join('');
  const file = `<Switch2 variable="{v}" case_1="other" case_2="${text}">${cases}</Switch2>`;
  expect(play(file, { v: value }).said).toEqual(['second']);
});

it("a host's node gets its model's default for a port that is left out", () => {
  const model =
    '<TreeNodesModel><Action ID="Say"><input_port name="text" default="{greeting}"/></Action></TreeNodesModel>';
  expect(play(xml(inTurn('<Say/>', say('bye')), model), { greeting: 'hi' }).said).toEqual(['hi', 'bye']);
});

it('${key} is a key in version 3, and text in version 4', () => {
  const said = (version) => play(xml(say('${k}'), '', `BTCPP_format="${version}"`), { k: 'v' }).said;
  expect([said(3), said(4)]).toEqual([['v'], ['${k}']]);
});

it('a file that states no version is version 4 if it uses what only that has, unless xmlVersion says', () => {
  const file = (attribute) =>
    xml(`<SubTree ID="S" room="hall" ${attribute}/>`, subtree('S', say('{room}')), '');
  const said = (attribute, options = {}) => play(file(attribute), { hall: 'kitchen' }, options).said[0];
  expect([said(''), said('_skipIf="false"'), said('_skipIf="false"', { xmlVersion: 3 })]).toEqual([
    'kitchen',
    'hall',
    'kitchen',
  ]);
});

it('a project has the errors of the trees that it includes', () => {
  const project = '<root BTCPP_format="4" project_name="P"><include path="a.xml"/></root>';
  const resolve = () => `<root BTCPP_format="4">${subtree('A', '<Inverter><Go/><Go/></Inverter>')}</root>`;
  expect(readTreeFile(project, { resolve }, stub).errors).toMatchObject([
    { file: 'a.xml', message: 'Inverter must have 1 child, but has 2.' },
  ]);
});
