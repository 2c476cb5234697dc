import type { Report, Request } from '../protocol.js';

/** The source's end of the line to one view. */
export interface Line {
  send(report: Report): void;
  /** Whether the view has yet to take what it has been sent. Nothing more is sent meanwhile. */
  readonly isFull: boolean;
}

/** All that a source keeps for one view. */
export interface Session {
  handle(request: Request): void;
  /** Tells the view something, in place of any notice that it has yet to be sent. */
  notify(text: string): void;
  close(): void;
}

/** Begins a session for a view that has come. */
export type Source = (line: Line) => Session;

/** A request for a page of agents. */
export type ListRequest = Extract<Request, { is: 'list' }>;

/** The ms between reports. */
export const REPORT_INTERVAL = 100;

/** The most errors that are kept for a view. */
export const MAX_ERRORS = 100;

/** Whether an agent's id or tree contains a query, in any letter case. */
export function matcher(query: string): (id: string, tree: string) => boolean {
  const wanted = query.trim().toLowerCase();
  return (id, tree) =>
    wanted === '' || id.toLowerCase().includes(wanted) || tree.toLowerCase().includes(wanted);
}
