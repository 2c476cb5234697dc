import type { RecordedAgent, RecordedStep } from '../../persistence/index.js';
import { isEngineKey } from '../engine-parts.js';
import type { Baseline, GuardReading, Happening } from '../protocol.js';
import type { Part } from './parts.js';
import { mountedAtStart } from './recorded-mounts.js';
import { RecordedSwitches } from './recorded-switches.js';
import { createShow, showError } from './show.js';
import type { Show } from './show.js';
import { mountedInfo } from './tree.js';

/** How many happenings make a part. A view holds three. */
const PART_LENGTH = 10_000;
const MAX_GUARDS = 1000;

/** An agent's state, moved on by one happening after another. */
class Progress {
  serial = 0;
  readonly keys = new Map<string, Baseline['keys'][number]>();
  private readonly guards = new Map<string, GuardReading>();

  constructor(
    readonly states: Baseline['states'][number][],
    private readonly mounted: Baseline['mounted'][number][],
  ) {}

  baseline(time: number): Baseline {
    const { serial, states, mounted, keys, guards } = this;
    return {
      time,
      serial,
      states: [...states],
      mounted: [...mounted],
      keys: [...keys.values()],
      guards: [...guards.values()],
    };
  }

  apply(happening: Happening): void {
    const { keys, mounted } = this;
    if (happening.is === 'event') this.states[happening.node] = happening;
    else if (happening.is === 'guard') this.guards.set(`${happening.node}:${happening.guard}`, happening);
    else if (happening.is === 'write')
      keys.set(happening.key, { ...keys.get(happening.key)!, value: happening.value });
    else if (happening.is === 'mounted') {
      const { info, state } = happening;
      const at = state === 'initializing' ? -1 : mounted.findLastIndex((run) => run.info.path === info.path);
      mounted.splice(at < 0 ? mounted.length : at, 1, ...(state === 'done' ? [] : [{ info, state }]));
    }
  }
}

function happeningOf(step: RecordedStep, progress: Progress, show: Show): Happening {
  const { time } = step;
  if (step.is === 'event' || step.is === 'mounted') {
    const { state, outcome, cause } = step;
    const error = step.error === undefined ? undefined : showError(step.error, show);
    const transition = { time, serial: ++progress.serial, state, outcome, cause, error };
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

/** A recorded agent's whole history, made a part at a time. `until` is the end of the recording. */
export function* partsOf(id: string, agent: RecordedAgent, until: number): Generator<Part> {
  const show = createShow();
  const { tree, evaluation, since, firstStates } = agent;
  const nodes = tree.nodes.map(({ guardCount, ...node }) => ({
    ...node,
    guards: Array.from({ length: Math.min(guardCount, MAX_GUARDS) }, () => '(not recorded)'),
  }));
  const states = nodes.map((_, index) => firstStates.get(index) ?? { state: 'none' as const });
  const progress = new Progress(states, [...mountedAtStart(agent)]);
  const switches = new RecordedSwitches(nodes, states, (key) => progress.keys.get(key)?.value.text);
  const beginPart = (time: number, number: number): Part => ({
    agent: { is: 'agent', id, tree: tree.name, evaluation, nodes, baseline: progress.baseline(time) },
    happenings: [],
    number,
    continues: number > 0,
    until: time,
  });

  let part: Part | undefined;
  for (const step of agent.steps()) {
    if ('key' in step && isEngineKey(step.key)) continue;
    if (step.is === 'key') {
      const value = { ...show(step.value), isEditable: false };
      progress.keys.set(step.key, { name: step.key, value, isShared: step.isShared, isDerived: false });
      continue;
    }
    part ??= beginPart(since, 0);
    if (part.happenings.length >= PART_LENGTH) {
      yield part;
      part = beginPart(part.until, part.number + 1);
    }
    const happening = happeningOf(step, progress, show);
    progress.apply(happening);
    part.happenings.push(happening);
    part.until = step.time;
    const found = (happening.is === 'event' || happening.is === 'mounted') && switches.take(happening);
    if (found) part.happenings.push({ is: 'switch', time: step.time, ...found });
  }
  part ??= beginPart(since, 0);
  // After a rollback, the recording ends before this history does.
  part.until = Math.max(part.until, until);
  yield part;
}
