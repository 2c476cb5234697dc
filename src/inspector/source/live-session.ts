import { messageOf } from '../../internal.js';
import type { WorldAccess } from '../../internal.js';
import type { Request } from '../protocol.js';
import { AgentList } from './agent-list.js';
import { Controls } from './controls.js';
import { ErrorLog } from './errors.js';
import { REPORT_INTERVAL } from './session.js';
import type { Line, Session } from './session.js';
import { clip } from './show.js';
import { Watch } from './watch.js';

/** Costs are sent with one report in so many. */
const COSTS_EVERY = 5;

/** One view of a live world. All that the inspector costs begins and ends with one of these. */
export class LiveSession implements Session {
  private readonly list: AgentList;
  private readonly controls: Controls;
  private readonly errors: ErrorLog;
  private readonly timer: ReturnType<typeof setInterval>;
  private watch: Watch | undefined;
  private gone: string | undefined;
  private notice: string | undefined;
  private reports = 0;

  constructor(
    private readonly world: WorldAccess,
    private readonly title: string,
    private readonly line: Line,
  ) {
    this.list = new AgentList(world);
    this.controls = new Controls(world);
    this.errors = new ErrorLog(world);
    this.timer = setInterval(() => this.report(), REPORT_INTERVAL);
  }

  handle(request: Request): void {
    try {
      this.obey(request);
    } catch (error) {
      this.notify(messageOf(error));
    }
    this.report();
  }

  notify(text: string): void {
    this.notice = clip(text);
  }

  close(): void {
    clearInterval(this.timer);
    this.list.close();
    this.errors.unsubscribe();
    this.unwatch();
    this.controls.close();
  }

  private obey(request: Request): void {
    if (request.is === 'list') this.list.list(request);
    else if (request.is === 'watch') this.follow(request.id);
    else if (request.is === 'breakpoints') this.controls.breakpoints = request.list;
    else if (request.is !== 'set') this.controls[request.is]();
    else if (this.watch && !this.watch.agent.closed) this.watch.write(request.key, request.json);
    else this.notify('No agent is being watched, so there is no key to write.');
  }

  private follow(id: string): void {
    this.unwatch();
    const agent = this.world.agents.get(id);
    this.gone = agent ? undefined : id;
    this.watch = agent && new Watch(agent, (event) => this.controls.check(event));
  }

  private unwatch(): void {
    this.watch?.close();
    this.watch = undefined;
  }

  /** Whatever waits for a view is bounded where it is kept, so a full line only means that it waits longer. */
  private report(): void {
    const { world, line, title, controls, list, errors } = this;
    controls.refresh();
    if (line.isFull) return;
    const { isPaused } = world.clock;
    const { pausedBy } = controls;
    line.send({
      is: 'status',
      title,
      now: world.now,
      isLive: true,
      isPaused,
      pausedBy,
      stats: list.stats,
    });
    const page = list.takePage();
    if (page) line.send(page);
    if (this.watch) this.reportAgent(this.watch);
    if (this.gone !== undefined) line.send({ is: 'gone', id: this.gone });
    if (errors.rows.length > 0) line.send({ is: 'errors', rows: errors.rows.splice(0) });
    if (this.notice !== undefined) line.send({ is: 'notice', text: this.notice });
    this.gone = this.notice = undefined;
  }

  private reportAgent(watch: Watch): void {
    for (const report of watch.take()) this.line.send(report);
    if (this.reports++ % COSTS_EVERY === 0) this.line.send(watch.costReport());
    if (!watch.agent.closed) return;
    this.gone = watch.agent.id;
    this.unwatch();
  }
}
