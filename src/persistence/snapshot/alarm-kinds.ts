import {
  Alarm,
  alarmAt,
  NO_SLOT,
  onDeadline,
  onFilterElapsed,
  onPoll,
  onRecheck,
  onRetry,
  onWake,
  recheck,
  taskOf,
} from '../../internal.js';
import type { AgentState, Place, Ring, Site } from '../../internal.js';
import type { AlarmKind } from '../format/schema.js';

/** Where an agent keeps one kind of alarm. Each is for a node, or for one of that node's guards. */
interface Home {
  readonly ring: Ring<never>;
  get(agent: AgentState, place: Place, site: Site | undefined): Alarm | undefined;
  /** Makes one that is not set yet, unless the tree has no place for it. */
  make(agent: AgentState, place: Place, site: Site | undefined): Alarm | undefined;
}

function inSlot<T>(
  ring: Ring<T>,
  find: (place: Place, site: Site | undefined) => [subject: T | undefined, slot: number],
): Home {
  return {
    ring,
    get(agent, place, site) {
      const [, slot] = find(place, site);
      return slot === NO_SLOT ? undefined : alarmAt(agent, slot);
    },
    make(agent, place, site) {
      const [subject, slot] = find(place, site);
      return slot === NO_SLOT ? undefined : (agent.slots[slot] = new Alarm(agent, ring, subject!));
    },
  };
}

/** The home of each kind of alarm. */
export const HOMES: Readonly<Record<AlarmKind, Home>> = {
  wake: inSlot(onWake, (place) => [place, place.wake]),
  retry: inSlot(onRetry, (place) => [place, place.retry]),
  filter: inSlot(onFilterElapsed, (_, site) => [site, site?.filter ?? NO_SLOT]),
  recheck: {
    ring: onRecheck,
    get: (agent, _, site) => site && agent.extras?.rechecks?.get(site),
    make: (agent, _, site) => site && recheck(agent, site),
  },
  deadline: {
    ring: onDeadline,
    get: (agent, place) => taskOf(agent, place)?.pending?.deadline,
    make(agent, place) {
      const task = taskOf(agent, place);
      return task && (task.more.deadline = new Alarm(agent, onDeadline, place));
    },
  },
  poll: {
    ring: onPoll,
    get: (agent) => agent.extras?.poller,
    make: (agent) => (agent.more.poller = new Alarm(agent, onPoll, undefined)),
  },
};

const KINDS = new Map(Object.entries(HOMES).map(([kind, { ring }]) => [ring as unknown, kind as AlarmKind]));

/** What an alarm is for: its kind, its node's index, and its guard's position in that node. */
export function addressOf({ ring, subject }: Alarm): [kind: AlarmKind, node: number, guard: number] {
  const kind = KINDS.get(ring)!;
  if (kind !== 'filter' && kind !== 'recheck') return [kind, (subject as Place | undefined)?.index ?? 0, 0];
  const { place } = subject as Site;
  return [kind, place.index, place.sites.indexOf(subject as Site)];
}
