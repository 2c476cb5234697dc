import { action, createWorld, defineTree, lifecycle, sequence, wait, when } from 'rx-behavior-tree';
import { drawTree } from 'rx-behavior-tree/formats';

const root = sequence(
  [lifecycle({ init: wait(5, { name: 'sit' }), run: action({ name: 'drink' }) }), wait(1)],
  { name: 'pub' },
);

function agentAt(time: number) {
  const world = createWorld({ clock: 'manual' });
  const agent = world.spawn(defineTree({}, root));
  world.advance(time);
  return agent;
}

describe('drawTree', () => {
  it('draws a node and its tree alike, with names, kinds and phases', () => {
    expect(drawTree(root).split('\n')).toEqual([
      'pub (sequence)',
      '├─ lifecycle',
      '│  ├─ init: sit (wait)',
      '│  └─ run: drink (action)',
      '└─ wait',
    ]);
    expect(drawTree(defineTree({}, root))).toBe(drawTree(root));
  });

  it('draws a node whose keys no tree has declared', () => {
    expect(drawTree(when(() => true, wait(1), { into: 'target' }))).toBe('when\n└─ wait');
  });

  it("shows the state of each of an agent's nodes that has started", () => {
    expect(drawTree(agentAt(5)).split('\n')).toEqual([
      'pub (sequence) [running]',
      '├─ lifecycle [running]',
      '│  ├─ init: sit (wait) [success]',
      '│  └─ run: drink (action) [running]',
      '└─ wait',
    ]);
  });

  it('draws a Mermaid flowchart, with a class for each state', () => {
    expect(drawTree(agentAt(5), { format: 'mermaid' }).split('\n')).toEqual([
      'flowchart TD',
      '  n0["pub<br>sequence<br>running"]',
      '  class n0 running',
      '  n0 --> n1["lifecycle<br>running"]',
      '  class n1 running',
      '  n1 -->|init| n2("sit<br>wait<br>success")',
      '  class n2 success',
      '  n1 -->|run| n3("drink<br>action<br>running")',
      '  class n3 running',
      '  n0 --> n4("wait")',
      '  classDef running stroke:#0969da,stroke-width:3px',
      '  classDef success stroke:#1a7f37,stroke-width:3px',
    ]);
  });

  it.each([
    ['"]; <b>', '#34;#93;#59; #60;b#62;'],
    ['_go_home_ *né*', '#95;go_home#95; #42;né#42;'],
    ['direction TB', 'direction#32;TB'],
    ['%%{init}\n', '#37;#37;#123;init#125;#92;u000a'],
  ])('keeps the name %j as text in Mermaid', (name, label) => {
    expect(drawTree(wait(1, { name }), { format: 'mermaid' })).toBe(`flowchart TD\n  n0("${label}<br>wait")`);
  });

  it('spells out control characters in text', () => {
    expect(drawTree(wait(1, { name: '\x1b[2J\n' }))).toBe('\\u001b[2J\\u000a (wait)');
  });

  it('draws 100,000 nodes, and the deepest tree there can be', () => {
    expect(drawTree(sequence(Array(100_000).fill(wait(1)))).split('\n')).toHaveLength(100_001);
    let deep = wait(1);
    for (let depth = 1; depth < 1024; depth++) deep = sequence([deep]);
    expect(drawTree(deep, { format: 'mermaid' }).split('\n')).toHaveLength(1025);
  });

  it('refuses what it cannot draw', () => {
    expect(() => drawTree('root {}' as any)).toThrow('must be a tree, a node or an agent');
    expect(() => drawTree(root, { format: 'svg' as any })).toThrow("must be 'text' or 'mermaid'");
  });
});
