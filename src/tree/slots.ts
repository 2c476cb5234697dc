import { NO_SLOT } from './compiled-node.js';
import type { CompiledNode } from './compiled-node.js';
import type { CompiledGuard, GuardHome } from './compiled-guard.js';
import type { CompiledTree } from './compiled-tree.js';

// Slots are laid out like a call stack. A node's slots begin where its parent's slots end, and children that never run
// together begin at the same slot. So an agent needs room for its deepest branch, and not for its whole tree.

/** What a slot holds while nothing uses it. */
export const EMPTY = 0;

/** At most this many guards can share a home, since a reading has seven bits to identify its guard. */
const MAX_TAG = 127;

/** A node that can see more guards than this lets those of different branches share their homes. */
const MAX_GUARDS_SEEN = 32;

/** Gives the nodes and guards of a tree their slots, after those of the keys. */
export function assignSlots(tree: CompiledTree): void {
  const { nodes, template } = tree;
  const starts = stack(nodes, (node) => giveSlots(node, 0));
  for (const node of nodes) giveSlots(node, template.length + starts.byRank[node.rank]!);
  for (const node of nodes) if (node.children.length === 1) node.childrenSlot = node.children[0]!.flagsSlot;
  for (let count = 0; count < starts.size; count++) template.push(EMPTY);
  if (tree.guards.length > 0) assignHomes(tree);
}

/** Where each node's share begins, given how much each needs, and how much the whole tree needs. */
function stack(nodes: readonly CompiledNode[], needs: (node: CompiledNode) => number) {
  const own = nodes.map(needs);
  const below = own.map(() => 0);
  for (let rank = nodes.length - 1; rank > 0; rank--) {
    const parent = nodes[rank]!.parent!;
    const size = own[rank]! + below[rank]!;
    below[parent.rank] = parent.isExclusive
      ? Math.max(below[parent.rank]!, size)
      : below[parent.rank]! + size;
  }
  const byRank = own.map(() => 0);
  for (const { rank, children, isExclusive } of nodes) {
    let next = byRank[rank]! + own[rank]!;
    for (const child of children) {
      byRank[child.rank] = next;
      if (!isExclusive) next += own[child.rank]! + below[child.rank]!;
    }
  }
  return { byRank, size: own[0]! + below[0]! };
}

/** Gives a node the slots that it needs, from `first` on. Returns how many they are. */
function giveSlots(node: CompiledNode, first: number): number {
  const { spec, children } = node;
  let next = first;
  const take = (isNeeded: unknown, count = 1) => (isNeeded ? (next += count) - count : NO_SLOT);
  node.flagsSlot = take(true);
  node.childrenSlot = take(children.length > 1, node.isExclusive ? 1 : 2);
  node.scannedSlot = take(spec.ready === 'any' && node.watches);
  node.memorySlot = take(spec.memory);
  node.taskSlot = take(spec.phases ?? spec.isUninterruptible);
  node.scriptSlot = take(spec.phases);
  node.wakeSlot = take(spec.onWake);
  node.roundSlot = take(spec.onWake && spec.onChild, 2);
  node.hasResources =
    Boolean(spec.memory ?? spec.onWake ?? spec.onDone) ||
    node.hostedGuards.length + node.resetKeys.length > 0;
  return next - first;
}

/**
 * A guard's home is among the slots of the outermost node that can watch it. Any choice of homes is correct,
 * since a reading that finds its home taken is kept elsewhere; a good choice only makes that rare.
 */
function assignHomes({ nodes, guards, template, homes }: CompiledTree): void {
  const owners = guards.map(ownerOf);
  const counts = new Int32Array(nodes.length);
  const offsets = owners.map(({ rank }) => counts[rank]!++);
  const starts = stack(nodes, ({ rank }) => counts[rank]!);
  const latest = new Array<GuardHome | undefined>(starts.size);
  for (const guard of guards) {
    const position = starts.byRank[owners[guard.rank]!.rank]! + offsets[guard.rank]!;
    let home = latest[position];
    if (home === undefined || home.guards.length > MAX_TAG) {
      home = latest[position] = { slot: template.push(EMPTY, undefined) - 2, guards: [undefined] };
      homes.push(home);
    }
    guard.home = home;
    guard.slot = home.slot;
    guard.tag = home.guards.push(guard) - 1;
  }
}

function ownerOf(guard: CompiledGuard): CompiledNode {
  let owner = guard.node;
  let isSeenByChooser = false;
  for (let node = owner; node.depth > guard.outermostWatcher; node = node.parent!) {
    const parent = node.parent!;
    if (isSeenByChooser && node.entryEnd - node.entryStart > MAX_GUARDS_SEEN) break;
    if (!parent.watches && !parent.spec.chooses) continue;
    owner = parent;
    isSeenByChooser ||= parent.spec.chooses === true;
  }
  return owner;
}
