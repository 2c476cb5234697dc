import type { State } from '../../../index.js';
import type { Breakpoint, ErrorRow, Link, Report, Request } from '../../protocol.js';
import { Watched } from './watched.js';

const MAX_ERRORS = 200;

/** The pages of the details panel. */
export type Tab = 'Why' | 'Node' | 'Costs' | 'Errors';

/** All that one view knows. Every change goes through `update`, which asks for a redraw. */
export class Store {
  status: Extract<Report, { is: 'status' }> | undefined;
  agents: Extract<Report, { is: 'agents' }> | undefined;
  errors: readonly ErrorRow[] = [];
  notice: string | undefined;
  isLost = false;
  watchedId: string | undefined;
  watched: Watched | undefined;
  breakpoints: readonly Breakpoint[] = [];
  tab: Tab = 'Why';
  /** In a narrow view, the list of agents is a drawer. */
  isDrawerOpen = false;

  constructor(
    private readonly link: Link,
    private readonly redraw: () => void,
  ) {}

  /** Whether the world takes writes, pauses and breakpoints. */
  get isLive(): boolean {
    return !this.isLost && this.status?.isLive === true;
  }

  update(change: () => unknown): void {
    change();
    this.redraw();
  }

  /** An event handler that makes `change`. */
  handler(change: () => unknown): () => void {
    return () => this.update(change);
  }

  send(request: Request): void {
    if (!this.isLost) this.link.send(request);
  }

  watch(id: string): void {
    if (this.isLost || (id === this.watchedId && this.watched?.isGone === false)) return;
    this.watchedId = id;
    this.send({ is: 'watch', id });
  }

  togglePause(): void {
    if (this.isLive) this.send({ is: this.status?.isPaused ? 'resume' : 'pause' });
  }

  breaksOn(path: string, state: State): boolean {
    return this.breakpoints.some((each) => each.path === path && each.state === state);
  }

  toggleBreakpoint(path: string, state: State): void {
    if (!this.isLive) return;
    this.breakpoints = this.breaksOn(path, state)
      ? this.breakpoints.filter((each) => each.path !== path || each.state !== state)
      : [...this.breakpoints, { path, state }];
    this.send({ is: 'breakpoints', list: this.breakpoints });
  }

  receive(report: Report | undefined): void {
    this.isLost = report === undefined;
    if (!report) return;
    const { watched } = this;
    const watchedIf = (id: string) => (watched?.history.agent.id === id ? watched : undefined);
    switch (report.is) {
      case 'status':
        this.status = report;
        if (report.isLive && !watched?.isGone) watched?.history.add([], report.now);
        break;
      case 'agents':
        this.agents = report;
        if (this.watchedId === undefined && report.rows[0]) this.watch(report.rows[0].id);
        break;
      case 'agent':
        this.watchedId = report.id;
        this.watched = new Watched(report, watched);
        break;
      case 'history':
        watchedIf(report.id)?.add(report.happenings, report.now);
        break;
      case 'costs':
        if (watchedIf(report.id)) watched!.costs = report.rows;
        break;
      case 'gone':
        if (watchedIf(report.id)) watched!.isGone = true;
        else this.notice = `There is no agent “${report.id}”.`;
        break;
      case 'errors':
        this.errors = [...this.errors, ...report.rows].slice(-MAX_ERRORS);
        break;
      case 'notice':
        this.notice = report.text;
    }
  }
}

/** The props of a part that shows the watched agent. */
export interface AgentProps {
  readonly store: Store;
  readonly watched: Watched;
}
