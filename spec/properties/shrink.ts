// fast-check shrinks along the way a value was generated, so it never lifts a subtree out of its
// parent. Shrinking the data itself does, and ends at trees of two or three nodes.
import fc from 'fast-check';
import { kindOf } from './kinds.js';
import type { NodeSpec, Scenario } from './scenario.js';

const without = <T>(list: T[], index: number) => list.filter((_, i) => i !== index);

function* smallerOptions<T extends object>(options: T): Generator<T> {
  const entries = Object.entries(options);
  for (const [index, [key, option]] of entries.entries()) {
    yield Object.fromEntries(without(entries, index)) as T;
    if (typeof option !== 'object' || Array.isArray(option)) continue;
    for (const smaller of smallerOptions(option)) yield { ...options, [key]: smaller };
  }
}

function* smallerTrees(tree: NodeSpec): Generator<NodeSpec> {
  const { children, role } = tree;
  for (const child of children) yield { ...child, role };
  if (children.length > (Array.isArray(kindOf(tree).children) ? 0 : 1)) {
    for (const index of children.keys()) yield { ...tree, children: without(children, index) };
  }
  for (const child of children) {
    for (const smaller of smallerTrees(child)) {
      yield { ...tree, children: children.map((it) => (it === child ? smaller : it)) };
    }
  }
  if (tree.mounted) yield { ...tree, mounted: undefined };
  for (const options of smallerOptions(tree.options)) yield { ...tree, options };
}

function* smallerScenarios<Extra>(scenario: Scenario<Extra>): Generator<Scenario<Extra>> {
  const { script } = scenario;
  for (const end of script.keys()) yield { ...scenario, script: script.slice(0, end) };
  for (const index of script.keys()) yield { ...scenario, script: without(script, index) };
  for (const [index, step] of script.entries()) {
    const { edits = [] } = step as { edits?: unknown[] };
    for (const at of edits.keys())
      yield {
        ...scenario,
        script: script.map((it, i) => (i === index ? { ...it, edits: without(edits, at) } : it)),
      };
  }
  for (const tree of smallerTrees(scenario.tree))
    yield { ...scenario, tree: { ...tree, mounted: undefined } };
  for (const setup of smallerOptions(scenario.setup)) yield { ...scenario, setup };
}

/** The scenarios of `source`, shrunk by dropping steps, nodes and options. */
export class Shrinking<Extra = never> extends fc.Arbitrary<Scenario<Extra>> {
  constructor(private readonly source: fc.Arbitrary<Scenario<Extra>>) {
    super();
  }

  generate(random: fc.Random): fc.Value<Scenario<Extra>> {
    return new fc.Value(this.source.generate(random, undefined).value, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Scenario<Extra> {
    return typeof value === 'object';
  }

  shrink(scenario: Scenario<Extra>): fc.Stream<fc.Value<Scenario<Extra>>> {
    return fc.stream(smallerScenarios(scenario)).map((it) => new fc.Value(it, undefined));
  }
}
