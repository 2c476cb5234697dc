import { Fifo } from '../support/fifo.js';
import { AgentFlag } from './agent-flags.js';
import type { AgentState, Step } from './agent-state.js';
import type { Halt } from './engine.js';
import { isObserved } from './events.js';
import { hasStalePolls, refreshPolls, updatePolling } from './guards/polling.js';
import type { Input } from './interceptor.js';
import { halt } from './lifecycle/ending.js';
import { react } from './lifecycle/reacting.js';
import { startOrResume } from './lifecycle/starting.js';
import { postponeStarts, requeueStarts } from './livelock.js';
import { StartQueue } from './start-queue.js';
import { dropBacklogs } from './work/event-wait.js';

const PER_VISIT =
  AgentFlag.Queued |
  AgentFlag.OwnResult |
  AgentFlag.AsyncWrite |
  AgentFlag.StalePolls |
  AgentFlag.EndedSlowStop |
  AgentFlag.HasEnded;

/** Gives an agent a command or a result: now, or once the running hook or observer has returned (R3). */
export function post(agent: AgentState, step: Step, input?: Input): void {
  const { engine } = agent;
  const outermost = engine.enter();
  if (input !== undefined) engine.interceptor?.input(agent, input);
  if (outermost) {
    engine.interceptor?.visit(agent);
    visit(agent, step, undefined);
    return engine.leave();
  }
  (agent.more.commands ??= new Fifo()).add(step);
  agent.flags |= AgentFlag.HasCommands;
  agent.enqueue();
}

/** Does one thing for an agent, and lets the world settle. No other agent may be in the middle of it. */
export function visit<T>(agent: AgentState, step: (agent: AgentState, subject: T) => void, subject: T): void {
  beginVisit(agent);
  step(agent, subject);
  endVisit(agent);
  agent.engine.drain();
}

/** Does one thing for a mounted agent, in the middle of the visit of the agent around it. */
export function visitWithin(agent: AgentState, step: Step): void {
  const { engine } = agent;
  if (!engine.halts.isEmpty || !engine.starts.isEmpty) return visitWithOwnQueues(agent, step);
  const { current, outermost, halts } = engine;
  engine.outermost ??= current;
  beginVisit(agent);
  // Results that have come already count, but start no node.
  while (agent.flags & AgentFlag.HasCommands || !halts.isEmpty) {
    if (halts.isEmpty) runNextCommand(agent);
    else halt(agent, halts.take());
  }
  step(agent);
  endVisit(agent);
  engine.current = current;
  engine.outermost = outermost;
}

/** Sets aside what the outer agent's nodes have asked for, until the mounted agent has settled. */
function visitWithOwnQueues(agent: AgentState, step: Step): void {
  const { engine } = agent;
  const { halts, starts } = engine;
  const spare = engine.spareQueues.pop() ?? { halts: new Fifo<Halt>(), starts: new StartQueue() };
  engine.halts = spare.halts;
  engine.starts = spare.starts;
  visitWithin(agent, step);
  engine.spareQueues.push(spare);
  engine.halts = halts;
  engine.starts = starts;
}

/** Has an agent do whatever it has waiting. */
export function serve(agent: AgentState): void {
  if (agent.isFrozen && mayWait(agent)) return deferWhileFrozen(agent);
  agent.engine.interceptor?.visit(agent);
  beginVisit(agent);
  if (agent.flags & AgentFlag.HasCommands) runWaitingCommands(agent);
  endVisit(agent);
}

/** A frozen agent still obeys commands, and finishes what one has begun (T5). */
const mayWait = (agent: AgentState): boolean =>
  !(agent.flags & (AgentFlag.HasCommands | AgentFlag.Reloading)) &&
  !agent.hasDeferred &&
  !agent.engine.isReplay;

function deferWhileFrozen(agent: AgentState): void {
  agent.flags |= AgentFlag.Queued;
  agent.noticeItems();
  agent.flags &= ~AgentFlag.Queued;
  agent.whenRunning(() => agent.enqueue());
}

export function beginVisit(agent: AgentState): void {
  agent.willChange();
  agent.flags =
    (agent.flags & ~AgentFlag.Observed) | AgentFlag.Queued | (isObserved(agent) ? AgentFlag.Observed : 0);
  agent.noticeItems();
  agent.engine.current = agent;
  agent.tree.tracker.noteUserCode();
  if (agent.flags & (AgentFlag.Polls | AgentFlag.Throttled | AgentFlag.Mounted)) beginUnusualVisit(agent);
}

function beginUnusualVisit(agent: AgentState): void {
  agent.takeUpDeferred();
  if (!(agent.flags & (AgentFlag.Polls | AgentFlag.Throttled))) return;
  agent.more.visitAt = agent.tree.tracker.tick;
  if (hasStalePolls(agent)) agent.flags |= AgentFlag.StalePolls;
  if (agent.flags & AgentFlag.Throttled) requeueStarts(agent);
}

export function endVisit(agent: AgentState): void {
  settle(agent);
  const { flags } = agent;
  agent.flags = flags & ~PER_VISIT;
  agent.engine.current = agent.tree.tracker.store = undefined;
  if (flags & (AgentFlag.HasBacklog | AgentFlag.HasEnded | AgentFlag.Mounted)) endUnusualVisit(agent, flags);
}

function endUnusualVisit(agent: AgentState, flags: number): void {
  if (flags & AgentFlag.HasBacklog && !(flags & AgentFlag.OutOfRestarts)) dropBacklogs(agent);
  if (flags & (AgentFlag.HasEnded | AgentFlag.Mounted)) agent.onFinished();
}

/**
 * Does all that an agent has to do. The order of these branches is the order of R3 and R4: a decision
 * to halt is carried out first, then commands and results, then reactions, and only then does a node start.
 */
function settle(agent: AgentState): void {
  const { engine } = agent;
  const { halts, starts } = engine;
  for (;;) {
    engine.flush();
    if (!halts.isEmpty) halt(agent, halts.take());
    else if (agent.flags & AgentFlag.HasCommands) runNextCommand(agent);
    else if (agent.flags & AgentFlag.Mounted && agent.defers()) break;
    else if (agent.dirty !== undefined) react(agent, agent.dirty);
    else if (!starts.isEmpty) startNext(agent);
    else if (!(agent.flags & (AgentFlag.Reloading | AgentFlag.HasClaims) && findMoreToDo(agent))) break;
  }
  if (agent.flags & (AgentFlag.Polls | AgentFlag.HasOverflow)) updatePolling(agent);
}

function findMoreToDo(agent: AgentState): boolean {
  for (const node of agent.tree.claims) if (node.spec.onSettled!(agent, node)) return true;
  return (agent.flags & AgentFlag.Reloading) !== 0 && agent.more.reload!.proceed();
}

function startNext(agent: AgentState): void {
  if (agent.flags & (AgentFlag.StalePolls | AgentFlag.OutOfRestarts))
    return agent.flags & AgentFlag.OutOfRestarts ? postponeStarts(agent) : refreshPolls(agent);
  const { starts } = agent.engine;
  const node = starts.take();
  if (node !== undefined) startOrResume(agent, node, starts.takeCause(node));
}

function runNextCommand(agent: AgentState): void {
  const commands = agent.more.commands!;
  const step = commands.take();
  if (commands.isEmpty) agent.flags &= ~AgentFlag.HasCommands;
  step(agent);
}

/** Of the commands that came while the agent waited, each has its whole effect before the next. */
function runWaitingCommands(agent: AgentState): void {
  const commands = agent.more.commands!;
  agent.more.commands = undefined;
  agent.flags &= ~AgentFlag.HasCommands;
  while (!commands.isEmpty) {
    agent.tree.tracker.noteUserCode();
    commands.take()(agent);
    settle(agent);
  }
}
