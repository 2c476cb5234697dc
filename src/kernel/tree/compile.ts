import type { Named, Node } from '../../api/nodes.js';
import type { Tree } from '../../api/world.js';
import { Derivation } from '../../blackboard/derive.js';
import { HIDDEN, Key, Keyspace } from '../../blackboard/keys.js';
import { checkObject, checkOptions, messageOf, refuse } from '../../support/checks.js';
import { callDriver } from '../nodes/calls.js';
import { SHOWN_BITS, SHOWN_PER_SLOT } from '../shown.js';
import { phaseDriver } from '../work/phases.js';
import { checkNode, Description } from './description.js';
import { Source } from './guard-spec.js';
import type { GuardSpec } from './guard-spec.js';
import { Layout } from './layout.js';
import { NO_SLOT, Place, Site } from './place.js';

/** With this many children or fewer, looking at each is quicker than keeping a range. */
const FEW_CHILDREN = 6;

/** Gives each node of a description its path, and its slots in an agent's state. */
class Compiler {
  private readonly tagged = new Map<string, Key>();

  constructor(private readonly layout: Layout) {}

  compile(defaults: object, root: Description): void {
    const { layout } = this;
    layout.space = spaceOf(new Map(), this.keys(defaults, ''));
    this.place(root, undefined, 0, segmentOf(root));
    this.giveBusySlots();
  }

  /** A choice reads its branches' guards and moves between siblings, so level by level keeps those close in memory. */
  private giveBusySlots(): void {
    const byLevel = [this.layout.root];
    let shown = NO_SLOT;
    for (const [count, place] of byLevel.entries()) {
      place.shownShift = (count % SHOWN_PER_SLOT) * SHOWN_BITS;
      place.shown = shown = place.shownShift === 0 ? this.slot(0) : shown;
      if (place.kind.phases || place.kind.shields) place.task = this.slot();
      for (const site of place.sites) site.value = this.slot();
      for (const child of place.children) byLevel.push(child);
    }
  }

  private slot(initial?: unknown): number {
    return this.layout.template.push(initial) - 1;
  }

  private control(count = 1): number {
    return (this.layout.controlSize += count) - count;
  }

  private slotPair(first: number, second: number): number {
    return this.layout.template.push(first, second) - 2;
  }

  private key(name: string | undefined, id: string, initial: unknown): Key {
    const { keys, copiedKeys } = this.layout;
    const key = new Key(name ?? HIDDEN, id, keys.length, this.slot(initial), initial);
    keys.push(key);
    if (key.hasMutableDefault) copiedKeys.push(key);
    return key;
  }

  private keys(defaults: object, prefix: string): Key[] {
    const [symbol] = Object.getOwnPropertySymbols(defaults);
    if (symbol) refuse('The name of a key', 'a string', symbol);
    return Object.entries(defaults).map(([name, initial]) => this.key(name, prefix + name, initial));
  }

  private place(node: Description, parent: Place | undefined, ordinal: number, segment: string): Place {
    const { places, space } = this.layout;
    const { definition: kind, children } = node;
    const driver = kind.phases ? phaseDriver : callDriver;
    const place = new Place(node, driver, places.length, parent, ordinal, segment, parent?.space ?? space);
    places.push(place);

    place.word = this.control();
    if (kind.cursor !== undefined) place.cursor = this.control();
    if (kind.memory) place.memory = this.slot();
    if (kind.onChange) place.stamp = this.control();
    if (children.length > FEW_CHILDREN) place.range = this.control(2);
    if (kind.loops) place.round = this.slotPair(0, 0);
    if (kind.onWake) place.alarms.push((place.wake = this.slot()));
    if (kind.kept) place.kept = this.kept(place, kind.kept.initial, kind.kept.tag);
    if (kind.keys) this.scope(place, kind.keys);
    kind.uses?.forEach((name) => keyAt(place, name));
    const phases = parent?.kind.phases;
    place.cleansFor = phases?.stop === ordinal || phases?.suspend === ordinal ? parent : parent?.cleansFor;
    place.sitesStart = this.layout.sites.length;
    node.guards.forEach((guard) => this.site(guard, place));

    const taken = children.length > 1 ? new Map<string, number>() : undefined;
    for (let index = 0; index < children.length; index++) {
      place.children.push(this.place(children[index]!, place, index, segmentOf(children[index]!, taken)));
    }
    place.hasShield = kind.shields === true || place.children.some((child) => child.hasShield);
    place.sitesEnd = this.layout.sites.length;
    return place;
  }

  private kept(place: Place, initial: unknown, tag: string | undefined): Key {
    const id = tag === undefined ? `@kept:${place.info.path}` : `@tag:${tag}`;
    if (!this.tagged.has(id)) this.tagged.set(id, this.key(undefined, id, initial));
    return this.tagged.get(id)!;
  }

  private scope(
    place: Place,
    { own = {}, map = {}, keep }: NonNullable<Description['definition']['keys']>,
  ): void {
    const keys = new Map<string, Key>();
    for (const [inner, outer] of Object.entries(map)) keys.set(inner, keyAt(place, outer));
    const privates = this.keys(own, `${place.info.path}:`);
    place.space = spaceOf(keys, privates, place.space);
    if (!keep) place.resets = privates;
  }

  private site(spec: GuardSpec, place: Place): void {
    const { sites } = this.layout;
    const site = new Site(spec, place, sites.length, this.control(), this.control());
    if (spec.source === Source.Stream) {
      const id = `@guard${place.sites.length}:${place.info.path}`;
      site.hidden = this.key(undefined, id, undefined);
    }
    if (spec.holdFor > 0 || spec.releaseAfter > 0) site.filter = this.slot();
    sites.push(site);
    place.sites.push(site);

    const isHosted = site.hidden !== undefined || site.filter !== NO_SLOT;
    if (!isHosted && spec.retryAfter === Infinity) return;
    for (const branch of enteredThrough(place)) {
      const chooser = branch.parent!;
      if (!chooser.kind.chooses) continue;
      site.host = chooser;
      branch.retryAfter = Math.min(branch.retryAfter, spec.retryAfter);
      if (branch.retryAfter < Infinity && branch.retry === NO_SLOT)
        chooser.alarms.push((branch.retry = this.slot()));
    }
    if (isHosted) site.host.hosted.push(site);
  }
}

/** Some mapped keys and some new ones, over the outer keys. Derived keys may read any of them. */
function spaceOf(keys: Map<string, Key>, added: readonly Key[], outer?: Keyspace): Keyspace {
  for (const key of added) keys.set(key.name, key);
  const space = new Keyspace(keys, outer);
  for (const key of added) {
    const { initial } = key;
    if (initial instanceof Derivation) key.derive = (reader) => initial.project(space.viewFor(reader));
  }
  return space;
}

function keyAt(place: Place, name: string): Key {
  try {
    return place.space.key(name);
  } catch (cause) {
    throw new Error(`In ${place.info.path}: ${messageOf(cause)}`, { cause });
  }
}

/** The node and those of its ancestors whose parent can see the node's guards as entry guards (S2). */
function* enteredThrough(place: Place): Generator<Place> {
  for (let branch = place; branch.parent && branch.kind.ready; branch = branch.parent) {
    const { entries = Infinity } = branch.parent.kind;
    if (branch.ordinal >= entries) return;
    yield branch;
  }
}

/** `taken` counts the siblings so far by name and kind. */
function segmentOf({ kind, definition: { name } }: Description, taken?: Map<string, number>): string {
  const text = name ?? kind;
  const base = /[%/#]/.test(text) ? text.replace(/[%/#]/g, encodeURIComponent) : text;
  const tally = name === undefined ? `${base}#` : base;
  const count = taken?.get(tally) ?? 0;
  taken?.set(tally, count + 1);
  if (name === undefined) return `${base}#${count}`;
  return count === 0 ? base : `${base}##${count}`;
}

/** Compiles a root node with its keys. `defaults` names every key; no two agents share a mutable default. */
export function defineTree<B extends object, S = unknown>(
  defaults: B,
  root: Node<NoInfer<B>, S>,
  options: Named = {},
): Tree<B, S> {
  checkObject('defineTree: the defaults', defaults);
  if (defaults instanceof Description)
    refuse('defineTree: the first argument', 'the default values, {} for none', defaults);
  checkOptions('defineTree', options, ['name']);
  const description = checkNode('defineTree: the root', root);
  const layout = new Layout(options.name ?? description.definition.name ?? 'tree');
  new Compiler(layout).compile(defaults, description);
  return layout;
}
