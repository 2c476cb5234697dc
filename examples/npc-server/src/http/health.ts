import type { Host } from '../hosting/index.js';

/** The body of `/health`. */
export interface Health {
  status: 'ok' | 'degraded' | 'not ready';
  zones: number;
  /** Why a zone cannot be opened or saved, by its id. */
  problems: Record<string, string>;
}

/** The state of this process. It visits no NPC, so it can be asked often. */
export function health(host: Host): Health {
  const problems = Object.fromEntries(host.problems);
  for (const [id, { saveError }] of host.zones) if (saveError) problems[id] = saveError;
  const status = Object.keys(problems).length > 0 ? 'degraded' : host.ready ? 'ok' : 'not ready';
  return { status, zones: host.zones.size, problems };
}
