import fc from 'fast-check';
import { kindOf, kinds } from './kinds.js';
import { guard } from './parts/guard.js';
import { fields, oneIn, value, writes } from './parts/values.js';
import type { Kind } from './rows/row.js';
import type { NodeSpec, Scenario, Setup, Step } from './scenario.js';

const MAX_DEPTH = 3;

type Nodes = fc.Arbitrary<NodeSpec>;

const node = (kind: string, options: object, children: NodeSpec[]): NodeSpec => ({
  kind,
  name: '',
  options,
  children,
});

const looped = (body: NodeSpec) => node('forever', {}, [body]);

function childrenOf({ children }: Kind, child: Nodes): fc.Arbitrary<NodeSpec[]> {
  if (children === 'none') return fc.constant([]);
  if (children === 'one') return fc.tuple(child);
  if (children === 'many') return fc.array(child, { minLength: 1, maxLength: 3 });
  const slots = children.map((role) => oneIn(2, child).map((it) => (it ? [{ ...it, role }] : [])));
  return fc.tuple(...slots).map((filled) => filled.flat());
}

function anyKind(group: 'leaves' | 'parents', child: Nodes): Nodes {
  const rows = kinds.filter(([, row]) => (row.children === 'none') === (group === 'leaves'));
  return fc.oneof(
    ...rows.map(([kind, row]) => ({
      weight: row.weight,
      arbitrary: fc
        .tuple(row.options, childrenOf(row, child))
        .map(([options, children]) => node(kind, options, children)),
    })),
  );
}

const leaf = anyKind('leaves', fc.constant(node('action', {}, [])));

/** Guarded branches above a fallback. Left to chance, about one tree in fifty would pre-empt anything. */
function priorities(child: Nodes): Nodes {
  const guarded = fc.tuple(guard, child).map(([spec, body]) => node('when', spec, [body]));
  const lasting = fc.oneof(child, child.map(looped));
  return fc
    .tuple(kindOf({ kind: 'selector' }).options, fc.array(guarded, { minLength: 1, maxLength: 3 }), lasting)
    .map(([options, branches, fallback]) => node('selector', options, [...branches, fallback]));
}

function parent(depth: number): Nodes {
  const child = depth === 1 ? leaf : fc.oneof(leaf, parent(depth - 1));
  return fc.oneof(
    { weight: depth === MAX_DEPTH ? 1 : 3, arbitrary: anyKind('parents', child) },
    { weight: 1, arbitrary: priorities(child) },
  );
}

/** Small trees whose nodes have no names yet. */
export const branches: Nodes = fc.oneof(leaf, leaf, parent(1));

/** The tree with a name for each node. */
export function named(root: NodeSpec, suffix = ''): NodeSpec {
  let count = 0;
  const visit = (spec: NodeSpec): NodeSpec => ({
    ...spec,
    name: `${spec.kind}${++count}${suffix}`,
    children: spec.children.map(visit),
  });
  return visit(root);
}

// Most roots are loops, so that the tree is still alive late in the script.
const tree = fc
  .tuple(parent(MAX_DEPTH), oneIn(4, fc.constant(true)))
  .map(([root, once]) => named(once ? root : looped(root)));

const step = fc.oneof<fc.WeightedArbitrary<Step>[]>(
  { weight: 60, arbitrary: writes.map((values) => ({ do: 'write', values })) },
  { weight: 50, arbitrary: fc.constantFrom(5, 10, 20, 60).map((ms) => ({ do: 'advance', ms })) },
  { weight: 12, arbitrary: value.map((value) => ({ do: 'sense', value })) },
  { weight: 14, arbitrary: fc.constant({ do: 'push' }) },
  { weight: 16, arbitrary: fc.constant({ do: 'start' }) },
  { weight: 24, arbitrary: fc.constant({ do: 'resume' }) },
  { weight: 9, arbitrary: fc.constant({ do: 'suspend' }) },
  { weight: 3, arbitrary: fc.constant({ do: 'stop' }) },
  { weight: 3, arbitrary: fc.constant({ do: 'stall' }) },
  { weight: 1, arbitrary: fc.constant({ do: 'destroy' }) },
);

const setup = fields<Setup>({
  blackboard: oneIn(2, writes),
  clock: oneIn(2, fc.constant('scheduler')),
  evaluation: oneIn(4, fc.constantFrom('frame' as const, 30)),
  shared: oneIn(4, fc.constant(true)),
  abrupt: oneIn(4, fc.constant(true)),
});

/** Without guards that read both a key and the sensor: only the audit sees those change, and a replay has no sensor. */
export const withoutMixedGuards = <T>(scenario: T): T =>
  JSON.parse(JSON.stringify(scenario), (_, it) => (it === 'closure and key' ? 'closure' : it));

/** With two workers in some of its `forEach` nodes. Their nodes share names, so the invariants cannot follow them. */
export const withConcurrency = <T>(scenario: T): T =>
  JSON.parse(JSON.stringify(scenario), (_, it) =>
    it?.kind === 'forEach' && it.options.into ? { ...it, options: { ...it.options, concurrency: 2 } } : it,
  );

/** Queue workers that interrupt each other, or compete for the same items. */
const workers = (() => {
  const worker = fc.oneof(leaf, parent(1)).map((body) => node('consume', {}, [body]));
  const team = priorities(fc.oneof(worker, worker, leaf)).map(looped);
  return fc.array(team, { minLength: 1, maxLength: 2 }).map((teams) => named(node('parallel', {}, teams)));
})();

/** Scenarios in which items are pushed often, and none may be dropped. */
export const queueScenarios: fc.Arbitrary<Scenario> = fc.record({
  setup,
  tree: workers,
  script: fc.array(fc.oneof(step, step, step, fc.constant<Step>({ do: 'push' })), {
    minLength: 15,
    maxLength: 50,
    size: 'max',
  }),
});

/** Random scenarios over every kind of node in the table. */
export const scenarios: fc.Arbitrary<Scenario> = fc.record({
  setup,
  tree,
  script: fc.array(step, { minLength: 15, maxLength: 50, size: 'max' }),
});
