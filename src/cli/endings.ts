import type { CompiledNode } from '../internal.js';

/** The ways in which a node might end. `false` is certain; `true` only means that it is not ruled out. */
export interface Endings {
  readonly succeeds: boolean;
  readonly fails: boolean;
  /** Its entry guards might be false, so that a selector passes over it. */
  readonly declines: boolean;
  /** BehaviorTree.CPP might skip it. Sequences and selectors both go on after that. */
  readonly skips: boolean;
}

type Rule = (children: readonly Endings[], node: CompiledNode) => Partial<Endings>;

const some = (children: readonly Endings[], way: keyof Endings) => children.some((child) => child[way]);
const every = (children: readonly Endings[], way: keyof Endings) => children.every((child) => child[way]);

/** Whether a selector might go on to the branch after this one. */
export const givesWay = ({ fails, declines, skips }: Endings): boolean => fails || declines || skips;

/** The kinds that go on to the next child after a success. */
export const SEQUENCES = ['sequence', 'reactiveSequence', 'sequenceWithMemory'];
/** The kinds that go on to the next child when one gives way. */
export const SELECTORS = ['selector', 'reactiveFallback'];

const asChild: Rule = ([child]) => child!;
const asAnyChild: Rule = (children) => ({
  succeeds: some(children, 'succeeds'),
  fails: some(children, 'fails'),
});
const needsChild: Rule = ([child]) => ({ succeeds: child!.succeeds });

const sequence: Rule = (children, { spec }) => {
  const last = children.findIndex((child) => !child.succeeds);
  return {
    succeeds: last < 0,
    fails: some(last < 0 ? children : children.slice(0, last + 1), 'fails'),
    declines: some(children.slice(0, spec.entries), 'declines'),
  };
};

const selector: Rule = (children) => {
  const last = children.findIndex((child) => !givesWay(child));
  return {
    succeeds: some(last < 0 ? children : children.slice(0, last + 1), 'succeeds'),
    fails: last < 0,
    declines: every(children, 'declines'),
  };
};

/** A skip begins at a guard, in a node that knows of skipping. */
const beginsSkips = ({ spec, guards }: CompiledNode) => spec.skips === true && guards.length > 0;

/** What is certain of each kind. A kind that is not here might end in any way. */
const RULES = new Map<string, Rule>(
  Object.entries<Rule>({
    ...Object.fromEntries(SEQUENCES.map((kind) => [kind, sequence])),
    ...Object.fromEntries(SELECTORS.map((kind) => [kind, selector])),
    action: (_, { spec: { phases } }) => ({ succeeds: !phases || phases.run !== undefined }),
    wait: () => ({ fails: false }),
    waitUntil: () => ({ fails: false }),
    forever: ([child]) => ({ succeeds: false, fails: false, declines: child!.declines }),
    forceSuccess: ([child]) => ({
      succeeds: child!.succeeds || givesWay(child!),
      fails: false,
      declines: false,
    }),
    forceFailure: ([child]) => ({ succeeds: false, fails: child!.succeeds || givesWay(child!) }),
    invert: ([child], node) => ({
      succeeds: givesWay(child!),
      fails: child!.succeeds,
      declines: child!.succeeds && node.children[0]!.spec.ready !== undefined,
    }),
    repeat: ([child], { spec }) => ({
      succeeds: spec.finite,
      fails: givesWay(child!),
      declines: child!.declines,
    }),
    retry: ([child], { spec }) => ({ ...child!, fails: spec.finite }),
    race: asAnyChild,
    waitAll: (children) => ({ succeeds: every(children, 'succeeds'), fails: some(children, 'fails') }),
    ifElse: (children) => ({ succeeds: some(children, 'succeeds') }),
    scope: asChild,
    repeatPerFrame: ([child], { spec }) => ({ succeeds: spec.finite, fails: child!.fails }),
    retryPerFrame: ([child], { spec }) => ({ succeeds: child!.succeeds, fails: spec.finite }),
    all: (children) => ({ succeeds: some(children, 'succeeds'), fails: every(children, 'fails') }),
    lotto: asAnyChild,
    delay: asChild,
    uninterruptible: asChild,
    when: needsChild,
    timeout: needsChild,
  }),
);

/** How each node might end, by its rank. Errors, which fail any node, are left out of account. */
export function endingsOf(nodes: readonly CompiledNode[]): Endings[] {
  const endings = new Array<Endings>(nodes.length);
  for (const node of nodes.toReversed()) {
    const children = node.children.map(({ rank }) => endings[rank]!);
    const skips = beginsSkips(node) || some(children, 'skips');
    endings[node.rank] = {
      succeeds: true,
      fails: true,
      declines: node.spec.ready !== undefined,
      ...RULES.get(node.spec.kind)?.(children, node),
      ...(skips && { succeeds: true }),
      skips,
    };
  }
  return endings;
}
