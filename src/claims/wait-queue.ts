import type { Cell } from '../blackboard/cell.js';
import type { Key } from '../blackboard/keys.js';
import { Queue } from '../blackboard/queue.js';
import type { TakenEntry } from '../blackboard/queue.js';
import type { AgentState } from '../runtime/agent-state.js';
import { refuse } from '../support/checks.js';
import { isWithin } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import { readAgain } from '../world/audit.js';

/** One claim of one agent that waits in a line, or has left it with a unit `reserved`. */
export class Ticket {
  /** Its sequence number in the line, or -1 while it is not in the line. */
  turn = -1;
  previous: Ticket | undefined = undefined;
  next: Ticket | undefined = undefined;
  reserved: TakenEntry | undefined = undefined;

  constructor(
    readonly agent: AgentState,
    readonly node: CompiledNode,
    readonly line: WaitQueue,
  ) {}
}

/** How many units a key's content stands for. */
export function freeIn(key: Key, content: unknown): number {
  if (content instanceof Queue) return content.size;
  if (Array.isArray(content)) return content.length;
  return typeof content === 'number' && !Number.isNaN(content)
    ? Math.floor(content)
    : refuse(`Key "${key.name}" is claimed, so its value`, 'a number or an array', content);
}

/** Two claims of one agent each have their own turn, unless the agent chooses between them. */
function areSideBySide(one: CompiledNode, other: CompiledNode): boolean {
  let fork = one;
  while (fork.parent && !isWithin(other, fork)) fork = fork.parent;
  return fork !== one && !fork.isExclusive && !fork.spec.chooses;
}

/**
 * The claims that wait for a unit of one key, in order. They do not follow the key, so a freed unit wakes only the
 * first.
 */
export class WaitQueue {
  private size = 0;
  private turns = 0;
  private first: Ticket | undefined = undefined;
  private last: Ticket | undefined = undefined;
  /** Restored tickets come in the order of their agents. */
  private isSorted = true;
  private isOffering = false;
  private offeredTo: Ticket | undefined = undefined;

  private constructor(readonly cell: Cell) {}

  static of(cell: Cell): WaitQueue {
    return (cell.line ??= new WaitQueue(cell)) as WaitQueue;
  }

  /** Whether a claim may take a free unit now. It may not if the free units are about to be offered to waiters. */
  admits(agent: AgentState, node: CompiledNode, free: number): boolean {
    const { offeredTo } = this;
    if (!this.isOffering || free > this.size) return true;
    return offeredTo?.agent === agent && !areSideBySide(offeredTo.node, node);
  }

  join(ticket: Ticket, turn = this.turns): void {
    this.isSorted &&= turn >= this.turns;
    this.turns = Math.max(this.turns, turn + 1);
    ticket.turn = turn;
    ticket.previous = this.last;
    if (this.last) this.last.next = ticket;
    else this.first = ticket;
    this.last = ticket;
    this.size++;
  }

  leave(ticket: Ticket): void {
    const { previous, next } = ticket;
    if (ticket.turn < 0) return;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    ticket.previous = ticket.next = undefined;
    ticket.turn = -1;
    this.size--;
  }

  /** Called when the key has changed. */
  offer(): void {
    const { engine } = this.cell.owner;
    if (this.isOffering || this.size === 0 || !this.hasFree || (engine as AgentState['engine']).isReplay)
      return;
    this.isOffering = true;
    engine.enqueue(this);
  }

  /** Offers the free units to the waiters, one at a time. A waiter that takes nothing keeps its position. */
  serve(): void {
    if (!this.isSorted) this.sort();
    const { held } = this.cell.owner.engine as AgentState['engine'];
    if (held) return void held.push(() => this.cell.owner.engine.enqueue(this));
    for (let ticket = this.first, kept: Ticket | undefined; ticket && this.hasFree;) {
      this.offerTo(ticket);
      if (ticket.turn >= 0 && ticket.previous === kept) kept = ticket;
      else if (kept && kept.turn < 0) kept = undefined;
      ticket = kept ? kept.next : this.first;
    }
    this.isOffering = false;
    this.offeredTo = undefined;
  }

  private get hasFree(): boolean {
    const { content } = this.cell;
    return typeof content === 'number'
      ? content >= 1
      : typeof content === 'object' && content !== null && !this.cell.isEmptyQueue;
  }

  private offerTo(ticket: Ticket): void {
    const { agent, node } = ticket;
    agent.willChange();
    if (!agent.isFrozen) {
      this.offeredTo = ticket;
      return readAgain(agent, node.guards[0]!);
    }
    // A frozen agent leaves the line and rejoins when unfrozen, so that each offer need not step over it.
    this.leave(ticket);
    const serve = () => agent.closed || !agent.tree.has(node) || readAgain(agent, node.guards[0]!);
    agent.whenRunning(() => agent.engine.enqueue({ serve }));
  }

  private sort(): void {
    const tickets: Ticket[] = [];
    for (let ticket = this.first; ticket; ticket = ticket.next) tickets.push(ticket);
    for (const ticket of tickets.sort((a, b) => a.turn - b.turn)) {
      const { turn } = ticket;
      this.leave(ticket);
      this.join(ticket, turn);
    }
    this.isSorted = true;
  }
}
