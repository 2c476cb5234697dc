import type { Cause, Outcome, State } from '../../index.js';
import type { Mark, Switch } from '../protocol.js';

/** How many switches are kept of each agent. */
const KEPT_SWITCHES = 20;
/** How many nodes of one agent are followed while they leave, and once they have left. */
const MAX_EXITS = 64;

/** As much of a node as it takes to find switches. */
export interface Branch {
  readonly parent: Branch | undefined;
  readonly children: readonly Branch[];
  readonly ordinal: number;
  readonly phase: string | undefined;
  readonly isExclusive: boolean;
  readonly info: { readonly path: string };
  readonly spec: { readonly chooses?: boolean };
}

/** What the finder asks about the agent whose event it sees. */
export interface Lookup {
  isRunning(node: Branch): boolean;
  /** What the keys of a cause hold now, in any form that lasts. */
  valuesOf(cause: Cause): readonly unknown[] | undefined;
}

/** A node's leaving and, if a sibling takes over, that too. It is one flat object, since every switch makes one. */
export class Exit {
  ending: Outcome | 'suspended' | undefined = undefined;
  leftAt = 0;
  leftSerial = 0;
  /** Its parent has ended and started again since. */
  isOfLastRound = false;
  successor: Branch | undefined = undefined;
  entry: State = 'initializing';
  enteredSerial = 0;
  entryCause: Cause | undefined = undefined;
  entryValues: readonly unknown[] | undefined = undefined;

  /** With no `state`, the node began to leave before the first event that was seen. */
  constructor(
    public node: Branch,
    readonly state: 'stopping' | 'suspending' | undefined,
    readonly time: number,
    readonly serial: number,
    readonly cause: Cause | undefined,
    readonly values: readonly unknown[] | undefined,
  ) {}

  /** As a view is told of it. `textOf` takes what `valuesOf` gave. */
  toSwitch(textOf: (value: unknown) => string | null): Switch {
    const { node, successor, state, ending, leftAt, time, serial, cause } = this;
    const left: Mark | undefined = ending && { time: leftAt, serial: this.leftSerial, state: ending };
    return {
      from: node.info.path,
      to: successor?.info.path,
      leaving: state && { time, serial, state, cause, values: this.values?.map(textOf) },
      left,
      entering: successor && {
        // A sibling that was already running has waited for nothing.
        time: this.entry === 'running' ? time : leftAt,
        serial: this.enteredSerial,
        state: this.entry,
        cause: this.entryCause,
        values: this.entryValues?.map(textOf),
      },
    };
  }
}

/** What is kept of one agent's events. */
export class Trail {
  /** The serial and the time of its last event. */
  serial = 0;
  time = 0;
  /** The nodes that are leaving, other than along with their parents, oldest first. */
  leaving: Exit[] = [];
  /** How many switches it has made. */
  count = 0;
  private readonly ring: Exit[] = [];

  /** The last of them, oldest first. */
  get switches(): Exit[] {
    const oldest = this.count % KEPT_SWITCHES;
    return [...this.ring.slice(oldest), ...this.ring.slice(0, oldest)];
  }

  get lastSwitch(): Exit | undefined {
    return this.ring[(this.count - 1) % KEPT_SWITCHES];
  }

  add(exit: Exit): void {
    this.ring[this.count++ % KEPT_SWITCHES] = exit;
  }
}

/**
 * Picks switches out of lifecycle events. A node takes over from a sibling that has just left, unless it is only
 * the next step after a success, or the first child of a parent that starts again.
 */
export class SwitchFinder {
  private trail: Trail | undefined = undefined;
  /** The nodes of that agent that have left in this instant. One list serves all agents, since a start follows at once. */
  private ended: Exit[] = [];

  constructor(private readonly lookup: Lookup) {}

  see(
    trail: Trail,
    time: number,
    node: Branch,
    state: State | Outcome,
    cause: Cause | undefined,
    isWithParent: boolean,
  ): void {
    if (trail !== this.trail || time !== trail.time) this.turnTo(trail, time);
    trail.serial++;
    if (state === 'running') return;
    if (state === 'initializing' || state === 'resuming') this.enter(trail, node, state, cause);
    else if (state === 'stopping' || state === 'suspending') {
      if (!isWithParent) this.beginLeaving(trail, node, state, cause);
    } else if (!isWithParent || trail.leaving.length > 1)
      this.endLeaving(trail, node, state as Outcome | 'suspended', isWithParent);
  }

  private turnTo(trail: Trail, time: number): void {
    this.trail = trail;
    trail.time = time;
    while (this.ended.length > 0) this.ended.pop();
  }

  private beginLeaving(trail: Trail, node: Branch, state: 'stopping' | 'suspending', cause?: Cause): void {
    const below = this.ended[this.ended.length - 1];
    // A node that ends because its child has ended began to leave when that child did.
    const isEndOfChild =
      below?.node.parent === node && below.leftSerial >= trail.serial - 2 && below.cause === cause;
    const exit = isEndOfChild
      ? new Exit(node, below.state, below.time, below.serial, cause, below.values)
      : new Exit(node, state, trail.time, trail.serial, cause, cause && this.lookup.valuesOf(cause));
    if (trail.leaving.push(exit) > MAX_EXITS) trail.leaving.shift();
  }

  private endLeaving(trail: Trail, node: Branch, ending: Outcome | 'suspended', isWithParent: boolean): void {
    const begun = takeExit(trail.leaving, node);
    if (isWithParent) return;
    const exit = begun ?? new Exit(node, undefined, trail.time, trail.serial, undefined, undefined);
    exit.ending = ending;
    exit.leftAt = trail.time;
    exit.leftSerial = trail.serial;
    const rival = ending === 'stopped' && exit.cause === undefined ? this.runningBefore(node) : undefined;
    if (rival) this.record(trail, exit, rival, 'running', undefined);
    else if (this.ended.push(exit) > MAX_EXITS) this.ended.shift();
  }

  /** A reactive node of BehaviorTree.CPP tries an earlier child before it stops the later one. */
  private runningBefore({ parent, ordinal, phase }: Branch): Branch | undefined {
    if (parent === undefined || parent.isExclusive || phase !== undefined) return undefined;
    return parent.children.find((child) => child.ordinal < ordinal && this.lookup.isRunning(child));
  }

  private enter(trail: Trail, node: Branch, state: State, cause: Cause | undefined): void {
    const { ended } = this;
    let sibling: Exit | undefined;
    let isRestart = false;
    let kept = 0;
    for (let at = ended.length - 1; at >= 0 && !isRestart; at--)
      isRestart = ended[at]!.node === node && ended[at]!.ending !== 'stopped' && state === 'initializing';
    for (const exit of ended) {
      const { parent } = exit.node;
      if (parent === node.parent) sibling = exit;
      else if (parent !== node) ended[kept++] = exit;
      else if (isRestart) (ended[kept++] = exit).isOfLastRound = true;
    }
    while (ended.length > kept) ended.pop();
    if (sibling && takesOver(node, state, sibling)) this.record(trail, sibling, node, state, cause);
  }

  private record(trail: Trail, exit: Exit, successor: Branch, state: State, cause: Cause | undefined): void {
    exit.successor = successor;
    exit.entry = state;
    exit.enteredSerial = trail.serial;
    exit.entryCause = cause;
    if (cause !== undefined && cause !== exit.cause) exit.entryValues = this.lookup.valuesOf(cause);
    trail.add(exit);
  }
}

function takeExit(exits: Exit[], node: Branch): Exit | undefined {
  if (exits.length > 0 && exits[exits.length - 1]!.node === node) return exits.pop();
  // By path, since a reload may have replaced the node meanwhile.
  const at = exits.findLastIndex((exit) => exit.node.info.path === node.info.path);
  return at < 0 ? undefined : Object.assign(exits.splice(at, 1)[0]!, { node });
}

function takesOver(node: Branch, state: State, exit: Exit): boolean {
  const { parent, ordinal } = node;
  if (exit.node === node || parent === undefined || node.phase !== undefined) return false;
  if (exit.isOfLastRound) return ordinal > 0 || parent.spec.chooses === true;
  return exit.ending !== 'success' || state === 'resuming' || ordinal < exit.node.ordinal;
}
