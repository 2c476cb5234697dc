import { messageOf } from '../../internal.js';
import type { RecordedAgent, RecordedStep, RecordingContents } from '../../persistence/index.js';
import type { AgentRow, Baseline, Happening, Report, Request } from '../protocol.js';
import { mountedAtStart } from './recorded-mounts.js';
import { matcher, MAX_ERRORS, REPORT_INTERVAL } from './session.js';
import type { Line, ListRequest, Session } from './session.js';
import { clip, createShow, showError } from './show.js';
import type { Show } from './show.js';
import { mountedInfo } from './tree.js';

/** How many happenings go in one report. */
const CHUNK = 1000;

/** The ids of the keys that the engine makes for itself. */
const isHidden = (key: string): boolean => /^@(kept|tag|guard\d+):/.test(key);

function rowOf(id: string, { tree, lastStates }: RecordedAgent): AgentRow {
  let doing = -1;
  tree.nodes.forEach(({ parent }, index) => {
    const { state = 'none' } = lastStates.get(index) ?? {};
    if (parent === doing && !['none', 'done', 'suspended'].includes(state)) doing = index;
  });
  return {
    id,
    tree: tree.name,
    state: lastStates.get(0)?.state ?? 'none',
    doing: tree.nodes[doing]?.name ?? '',
  };
}

function happeningOf(step: RecordedStep, show: Show): Happening {
  const { time } = step;
  if (step.is === 'event' || step.is === 'mounted') {
    const { state, outcome, cause } = step;
    const error = step.error === undefined ? undefined : showError(step.error, show);
    const transition = { time, state, outcome, cause, error };
    return step.is === 'event'
      ? { is: 'event', node: step.node, ...transition }
      : { is: 'mounted', info: mountedInfo(step.info), ...transition };
  }
  const { text } = show(step.value);
  if (step.is !== 'guard') return { is: 'write', time, key: step.key, value: { text, isEditable: false } };
  const { node, guard, keys, threw } = step;
  const isTruthy = Boolean(step.value) && !threw;
  return { is: 'guard', time, node, guard, keys, value: text, isTruthy, isWatched: false, isPolled: false };
}

/** An agent's tree and its whole history, made as the view takes them. */
function* reportsOf(id: string, agent: RecordedAgent, until: number): Generator<Report> {
  const show = createShow();
  const { tree, evaluation, since, firstStates } = agent;
  const steps = agent.steps()[Symbol.iterator]();
  const keys: Baseline['keys'][number][] = [];
  let next = steps.next();
  for (; !next.done && next.value.is === 'key'; next = steps.next()) {
    const { key: name, value, isShared } = next.value;
    if (!isHidden(name))
      keys.push({ name, value: { ...show(value), isEditable: false }, isShared, isDerived: false });
  }
  const nodes = tree.nodes.map(({ guardCount, ...node }) => ({
    ...node,
    guards: Array.from({ length: Math.min(guardCount, CHUNK) }, () => '(not recorded)'),
  }));
  const states = nodes.map((_, index) => firstStates.get(index) ?? { state: 'none' as const });
  const baseline = { time: since, states, mounted: mountedAtStart(agent), keys, guards: [] };
  yield { is: 'agent', id, tree: tree.name, evaluation, nodes, baseline, isAfterGap: false };

  let happenings: Happening[] = [];
  for (; !next.done; next = steps.next()) {
    const step = next.value;
    if (step.is === 'write' && isHidden(step.key)) continue;
    if (happenings.push(happeningOf(step, show)) < CHUNK) continue;
    yield { is: 'history', id, now: step.time, happenings };
    happenings = [];
  }
  // After a rollback, the recording ends before this history does.
  yield { is: 'history', id, now: Math.max(until, since, happenings.at(-1)?.time ?? 0), happenings };
}

/** One view of a recording. */
export class RecordedSession implements Session {
  /** An id that comes again gets a number. */
  private readonly agents = new Map<string, RecordedAgent>();
  private readonly timer = setInterval(() => this.report(), REPORT_INTERVAL);
  /** The latest of each kind that the view has yet to be sent. */
  private readonly waiting = new Map<Report['is'], Report>();
  private history: Generator<Report> | undefined;

  constructor(
    private readonly contents: RecordingContents,
    private readonly title: string,
    private readonly line: Line,
  ) {
    const uses = new Map<string, number>();
    for (const agent of contents.agents) {
      const use = (uses.get(agent.id) ?? 0) + 1;
      uses.set(agent.id, use);
      this.agents.set(use === 1 ? agent.id : `${agent.id} (${use})`, agent);
    }
    const rows = contents.errors.slice(-MAX_ERRORS).map((row) => ({ ...row, message: clip(row.message) }));
    if (rows.length > 0) this.post({ is: 'errors', rows });
  }

  handle(request: Request): void {
    if (request.is === 'list') this.list(request);
    else if (request.is === 'watch') this.watch(request.id);
    else if (request.is !== 'breakpoints') this.notify('A recording cannot be changed or paused.');
    this.report();
  }

  notify(text: string): void {
    this.post({ is: 'notice', text: clip(text) });
  }

  close(): void {
    clearInterval(this.timer);
  }

  private post(report: Report): void {
    this.waiting.set(report.is, report);
  }

  private list({ query, offset, limit }: ListRequest): void {
    const matches = matcher(query);
    const found = [...this.agents].filter(([id, { tree }]) => matches(id, tree.name));
    const rows = found.slice(offset, offset + limit).map(([id, agent]) => rowOf(id, agent));
    this.post({ is: 'agents', query, offset, total: found.length, rows });
  }

  private watch(id: string): void {
    const agent = this.agents.get(id);
    this.history = agent && reportsOf(id, agent, this.contents.until);
    if (!agent) this.post({ is: 'gone', id });
  }

  private report(): void {
    const { line, title, contents } = this;
    if (line.isFull) return;
    const { agents, errors, until, droppedBefore } = contents;
    const stats = {
      agents: agents.length,
      errors: errors.length,
      polledGuards: 0,
      timers: 0,
      frameWork: 0,
      switches: 0,
    };
    line.send({ is: 'status', title, now: until, isLive: false, isPaused: false, droppedBefore, stats });
    for (const report of this.waiting.values()) line.send(report);
    this.waiting.clear();
    try {
      while (this.history && !line.isFull) {
        const next = this.history.next();
        if (next.done) this.history = undefined;
        else line.send(next.value);
      }
    } catch (error) {
      this.notify(messageOf(error));
    }
  }
}
