import { of } from 'rxjs';
import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';
import { leaf } from 'rx-behavior-tree/testing';
import { file, messagesOf } from '../formats/json-support.js';
import { emptyStage, stage } from '../support/stage.js';

const idle = bt.wait(10);
const on = (bb) => bb.on;
const KEYS = { on: true, list: [1], item: 0 };

const MAKERS: Record<string, (options: bt.NodeOptions) => bt.Node<any>> = {
  action: (o) => bt.action(() => {}, o),
  'action with hooks': (o) => bt.action(o),
  condition: (o) => bt.condition(on, o),
  fromStream: (o) => bt.fromStream(() => of(), o),
  wait: (o) => bt.wait(1, o),
  waitFor: (o) => bt.waitFor(of(1), o),
  waitUntil: (o) => bt.waitUntil(on, o),
  lifecycle: (o) => bt.lifecycle(o),
  ifElse: (o) => bt.ifElse(on, idle, idle, o),
  match: (o) => bt.match(on, { true: idle }, o),
  utility: (o) => bt.utility([{ score: 1, node: idle }], o),
  service: (o) => bt.service(1, idle, idle, o),
  when: (o) => bt.when(on, idle, o),
  consume: (o) => bt.consume('list', idle, o),
  forEach: (o) => bt.forEach('list', idle, { into: 'item', ...o }),
  scope: (o) => bt.scope({}, idle, o),
  distractible: (o) => bt.distractible<any>(idle, { stimuli: 'list', appraise: idle, alert: 'item', ...o }),
  defineNode: (o) => bt.defineNode({ kind: 'mine', ...o }),
  leaf: (o) => leaf('stub', o),
};
for (const kind of 'sequence selector parallel race waitAll randomChoice randomSequence randomSelector'.split(
  ' ',
))
  MAKERS[kind] = (o) => bt[kind]([idle], o);
for (const kind of 'forever repeat retry invert forceSuccess forceFailure once uninterruptible'.split(' '))
  MAKERS[kind] = (o) => bt[kind](idle, o);
for (const kind of ['atMost', 'chance', 'cooldown', 'delay', 'timeout'])
  MAKERS[kind] = (o) => bt[kind](1, idle, o);

const infoOf = (root: bt.Node<any>) => stage(root, KEYS).events[0].node;

describe('tags', () => {
  it.each(Object.keys(MAKERS))('%s shows its tags in its events', (kind) => {
    expect(infoOf(MAKERS[kind]({ tags: ['busy', 'loud'] })).tags).toEqual(['busy', 'loud']);
  });

  it('a node without tags has no such field, and inherits none', () => {
    const { events } = stage(bt.forever(bt.wait(1, { tags: [] }), { tags: ['busy'] }));
    expect(events[1].node).toStrictEqual({ name: 'wait', kind: 'wait', path: 'forever#0/wait#0' });
  });

  it('tags are a frozen copy, with each tag once', () => {
    const tags = ['busy', 'busy'];
    const node = bt.wait(1, { tags });
    tags.push('late');
    expect(infoOf(node).tags).toEqual(['busy']);
    expect(Object.isFrozen(infoOf(node).tags)).toBe(true);
  });

  it('anything but a list of texts is refused, naming the node', () => {
    expect(() => bt.wait(1, { name: 'nap', tags: 'busy' as any })).toThrow(
      'wait "nap": tags must be an array of strings, but is "busy".',
    );
    expect(() => bt.wait(1, { tags: [''] })).toThrow('wait: each tag must be some text, but is "".');
    expect(() => bt.wait(1, { tag: 'busy' } as any)).toThrow('Did you mean "tags"?');
  });

  it.each([
    { type: 'wait', duration: 1 },
    { type: 'set', key: 'x', value: 1 },
    { type: 'call', node: 'idle' },
    { type: 'subtree', tree: 'idle' },
  ])('a $type in a file takes tags', (node) => {
    const tree = loadTree(file({ ...node, tags: ['busy'] }), { nodes: { idle } });
    expect(emptyStage().spawn(tree).events[0].node.tags).toEqual(['busy']);
  });

  it('a file with a tag that is no text is refused', () => {
    expect(messagesOf(file({ type: 'wait', duration: 1, tags: [3] }))).toEqual([
      'wait: "tags": each item must be some text, but is 3.',
    ]);
  });
});
