import fc from 'fast-check';
import type { NodeSpec, Scenario } from './scenario.js';

type Way = NodeSpec['mounted'];

/** The same scenarios, with some of their nodes mounted at run time. */
export function mounting<Extra>(
  source: fc.Arbitrary<Scenario<Extra>>,
  ways: Way[] = ['subtree', 'hook', 'script'],
): fc.Arbitrary<Scenario<Extra>> {
  const picks = fc.array(fc.constantFrom(undefined, undefined, ...ways), { minLength: 7, maxLength: 7 });
  return fc.tuple(source, picks).map(([scenario, picks]) => {
    let count = 0;
    const mark = (node: NodeSpec): NodeSpec => ({
      ...node,
      mounted: picks[count++ % 7],
      children: node.children.map(mark),
    });
    return { ...scenario, tree: { ...scenario.tree, children: scenario.tree.children.map(mark) } };
  });
}
