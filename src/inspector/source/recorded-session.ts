import { messageOf } from '../../internal.js';
import type { RecordedAgent, RecordingContents } from '../../persistence/index.js';
import type { NoticeLevel, Place, Report, ReportOf, Request } from '../protocol.js';
import { AgentSearch } from './agent-search.js';
import type { Summary } from './agent-search.js';
import { Feed, startsBy } from './parts.js';
import type { Part } from './parts.js';
import { partsOf } from './recorded-parts.js';
import { MAX_ERRORS, REPORT_INTERVAL, sendAll } from './session.js';
import type { Line, ListRequest, Session } from './session.js';
import { clip } from './show.js';
import { activityOf } from './tree.js';

/** An agent as the recording leaves it. */
function summaryOf(id: string, { tree, lastStates }: RecordedAgent, errors: number): Summary {
  const open = tree.nodes.flatMap((info, index) => {
    const { state = 'none' } = lastStates.get(index) ?? {};
    return state === 'none' || state === 'done' ? [] : { node: { info }, state };
  });
  const { state, main, active } = activityOf(open, lastStates.get(0)?.state ?? 'none');
  return { row: { id, tree: tree.name, state, doing: main?.info.name ?? '', errors }, active };
}

/** One view of a recording. */
export class RecordedSession implements Session {
  /** An id that comes again gets a number. */
  private readonly ids = new Map<RecordedAgent, string>();
  private readonly errorCounts = new Map<RecordedAgent, number>();
  private readonly timer = setInterval(() => this.report(), REPORT_INTERVAL);
  /** The latest of each kind that the view has yet to be sent. */
  private readonly waiting = new Map<Report['is'], Report>();
  private sending: { feed: Feed; reach: Pick<ReportOf<'reach'>, 'earliest' | 'until'> } | undefined;

  constructor(
    private readonly contents: RecordingContents,
    private readonly title: string,
    private readonly line: Line,
  ) {
    const uses = new Map<string, number>();
    for (const agent of contents.agents) {
      const use = (uses.get(agent.id) ?? 0) + 1;
      uses.set(agent.id, use);
      this.ids.set(agent, use === 1 ? agent.id : `${agent.id} (${use})`);
    }
    const rows = contents.errors.map(({ time, message, agent, path }, index) => {
      this.errorCounts.set(agent, (this.errorCounts.get(agent) ?? 0) + 1);
      return { number: index + 1, time, message: clip(message), agentId: this.ids.get(agent), path };
    });
    if (rows.length > 0) this.post({ is: 'errors', rows: rows.slice(-MAX_ERRORS) });
  }

  handle(request: Request): void {
    try {
      if (request.is === 'list') this.list(request);
      else if (request.is === 'watch') this.watch(request.id, request.at);
      else if (request.is !== 'breakpoints') throw new Error('A recording cannot be changed or paused.');
    } catch (error) {
      this.notify(messageOf(error), 'error');
    }
    this.report();
  }

  notify(text: string, level: NoticeLevel): void {
    this.post({ is: 'notice', text: clip(text), level });
  }

  close(): void {
    clearInterval(this.timer);
  }

  private post(report: Report): void {
    this.waiting.set(report.is, report);
  }

  private list(request: ListRequest): void {
    const search = new AgentSearch(request);
    for (const [agent, id] of this.ids) search.add(summaryOf(id, agent, this.errorCounts.get(agent) ?? 0));
    this.post(search.page());
  }

  /** Sends the part that has a place, or else the last, with one on each side. */
  private watch(id: string, at: Place | undefined): void {
    const [agent] = [...this.ids].find(([, other]) => other === id) ?? [];
    if (!agent) return this.post({ is: 'gone', id });
    const parts: Part[] = [];
    let { until } = this.contents;
    let isLast = true;
    for (const part of partsOf(id, agent, until)) {
      isLast = at === undefined || parts.length < 3 || startsBy(parts[2]!, at);
      if (!isLast) break;
      if (parts.push(part) > 3) parts.shift();
      until = Math.max(until, part.until);
    }
    const reach = { earliest: { time: agent.since, serial: 0 }, until };
    this.sending = { feed: new Feed(parts, at, isLast), reach };
  }

  private report(): void {
    const { line, title, contents, sending } = this;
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
    line.send({ is: 'status', title, now: until, isLive: false, droppedBefore, stats });
    for (const report of this.waiting.values()) line.send(report);
    this.waiting.clear();
    if (sending && sendAll(line, sending.feed.reports(sending.reach))) this.sending = undefined;
  }
}
