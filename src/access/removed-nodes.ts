import type { TakenEntry } from '../blackboard/queue.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import { causeOf } from '../runtime/causes.js';
import { open } from '../runtime/children.js';
import { Flag, isAtRest, NodeState } from '../runtime/flags.js';
import { giveBack } from '../runtime/items.js';
import { stop } from '../runtime/lifecycle/ending.js';
import { post } from '../runtime/settle.js';
import { isRecord } from '../support/values.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { dispose, LiveAgent } from '../world/agent.js';
import type { AgentImporter } from './import-agent.js';
import type { AgentRecord, NodeDetails } from './records.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';
import { nameIn, shapeOf } from './tree-shape.js';

// What is owed for the saved nodes that have no place in today's tree. Their own code is gone.

/** The item of a node that has gone. `key` is its queue among the saved keys, if that is known. */
interface Item {
  readonly node: number;
  readonly key: number | undefined;
  readonly origin: number | undefined;
  readonly entry: TakenEntry;
}

/** The items that removed nodes were serving. */
export function itemsInHand(
  record: AgentRecord,
  match: Pick<TreeMatch, 'saved' | 'node'>,
  reader: TableReader,
): Item[] {
  const { nodes, code } = match.saved;
  const keyOf = (node: number) => code?.borrows.find(([borrower]) => borrower === node)?.[1];
  const reservations = (record.claims ?? []).flatMap(({ node, reserved }) =>
    reserved === undefined || match.node(node)
      ? []
      : { node, key: keyOf(node), origin: undefined, entry: reader.value(reserved) as TakenEntry },
  );
  const held = record.nodes.flatMap(([node, status, details]) => {
    if (match.node(node) || details?.memory === undefined || details.origin === null) return [];
    const key = code ? keyOf(node) : onlyQueue(record, reader);
    const borrows = code ? key !== undefined : nodes[node]![2] === 'consume';
    const entry =
      borrows &&
      (nodes[node]![2] === 'claim' || !(reader.flags(status) & Flag.Decided)) &&
      (reader.value(details.memory) as TakenEntry | undefined);
    return entry ? { node, key, origin: details.origin, entry } : [];
  });
  return [...held, ...reservations];
}

/** Version 1 does not say which queue an item came from. */
function onlyQueue({ keys }: AgentRecord, reader: TableReader): number | undefined {
  const queues = keys.flatMap((key, at) =>
    isRecord(key) && 'cell' in key && reader.cellRecord(key.cell).queue ? at : [],
  );
  return queues.length === 1 ? queues[0] : undefined;
}

/** Gives those items back. One whose queue has gone too is among the saved values. */
export function returnItems(
  { agent, reader, foreignQueues }: AgentImporter,
  record: AgentRecord,
  match: Pick<TreeMatch, 'saved' | 'node' | 'keys' | 'pathOf'>,
): void {
  for (const { node, key: index, origin, entry: saved } of itemsInHand(record, match, reader)) {
    const key = index === undefined ? undefined : match.keys[index];
    const entry = { ...saved, time: saved.time + reader.shift };
    if (foreignQueues && (origin !== undefined || (key && foreignQueues.has(key)))) continue;
    if (origin !== undefined) giveBack(reader.cell(origin).owner, reader.cell(origin).key, entry);
    else if (key && (Array.isArray(agent.read(key)) || typeof agent.read(key) === 'number'))
      giveBack(agent, key, entry);
    else if (key || index === undefined)
      report(agent, match.pathOf(node), 'Its item cannot go back to its queue.', { value: entry.item });
  }
}

/** Has a node of the same name do each `stop` that is owed, innermost first, and reports the rest. */
export function runStops({ agent, record, match, reader }: AgentImporter): void {
  const { nodes, code } = match.saved;
  for (const [index, status, details] of record.nodes.toReversed()) {
    const flags = reader.flags(status);
    if (match.node(index) || isAtRest(flags) || code?.stops.includes(index) === false) continue;
    if (details?.work?.phase === 'stop' && (code || nodes[index]![2] !== 'uninterruptible'))
      report(agent, match.pathOf(index), 'Its stop was under way, and cannot go on.');
    if (!(flags & Flag.OwesStop)) continue;
    const namesake = namesakeOf(match, index);
    if (namesake) stopApart(agent, namesake, reader.subtreeAt(namesake), memoryOf(namesake, details, reader));
    else
      report(
        agent,
        match.pathOf(index),
        `Its stop${code ? '' : ', if it had one,'} cannot run. Keep a node of that name in the tree until such saves are gone.`,
      );
  }
}

function report(agent: LiveAgent, path: string, message: string, more?: object): void {
  const error = Object.assign(
    new Error(`Tree "${agent.tree.name}" has no place for this saved node. ${message}`),
    more,
  );
  agent.engine.report(error, `${path} of ${agent.label}`, agent.id, path);
}

/** The node of today's tree that has a saved node's name and a `stop`, unless several with different code do. */
function namesakeOf({ saved, tree }: TreeMatch, index: number): CompiledNode | undefined {
  const [, segment, kind] = saved.nodes[index]!;
  const name = nameIn(segment);
  const all =
    name === undefined
      ? []
      : tree.named(name).filter(({ spec }) => spec.name === name && spec.phases?.stop !== undefined);
  const { fingerprints } = shapeOf(tree).code!;
  const unchanged = all.filter(
    ({ rank, spec }) => spec.kind === kind && fingerprints[rank] === saved.code?.fingerprints[index],
  );
  const best = unchanged.length > 0 ? unchanged : all;
  return best.every(({ rank }) => fingerprints[rank] === fingerprints[best[0]!.rank]) ? best[0] : undefined;
}

function memoryOf(
  { spec }: CompiledNode,
  details: NodeDetails | undefined,
  reader: TableReader,
): () => unknown {
  return () => (details?.memory === undefined ? undefined : reader.value(details.memory)) ?? spec.memory!();
}

/**
 * The agent's own tree has no room for this activation. So a second agent, in no list, runs the node's `stop` with
 * the same id, `self` and keys.
 */
function stopApart(agent: LiveAgent, node: CompiledNode, tree: CompiledTree, memory: () => unknown): void {
  const { engine } = agent;
  const other = new LiveAgent(engine, tree, engine.serials++, agent.id, agent.self);
  other.flags |= AgentFlag.Unlisted;
  engine.unlisted.add(other);
  for (const [name, key] of node.space.keys)
    if (!key.derive) other.link(tree.space.key(name), agent.promote(key));
  const { root } = tree;
  open(other, root, NodeState.Running | Flag.OwesStop | Flag.Initialized | Flag.HasRun);
  if (root.memorySlot !== NO_SLOT) other.slots[root.memorySlot] = memory();
  other.more.onDone = [() => dispose(other)];
  post(other, () => stop(other, root, causeOf(other, 'reload')));
}
