import type { Key } from '../blackboard/keys.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { alarmAt, clearAlarm } from './alarms.js';
import { closeHosted, openHosted, pauseHosted, resumeHosted } from './guards/hosted.js';
import { cycleOf } from './livelock.js';
import { noteError } from './outcomes.js';
import { NO_SLOT } from './tree/place.js';
import type { Place } from './tree/place.js';
import { Bit } from './word.js';
import { cancelTask } from './work/task.js';

// What an activation holds (memory, watches, alarms, work, subscriptions, private keys), and when it
// lets go of each: stop clears, suspend keeps (L8).

/** At `initializing`. Returns false if the node's memory could not be made. */
export function acquire(agent: AgentState, place: Place): boolean {
  agent.flags |= Flag.Unswept;
  cycleOf(agent)?.counts.delete(place);
  if (place.hosted.length > 0) openHosted(agent, place);
  if (place.memory === NO_SLOT) return true;
  try {
    agent.slots[place.memory] = place.kind.memory!();
    return true;
  } catch (error) {
    agent.reportError(error, `the memory of ${place.info.path}`, place);
    noteError(agent, place, error);
    return false;
  }
}

function goQuiet(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  if (place.stamp !== NO_SLOT) agent.slots[place.stamp] = 0;
  if (place.task !== NO_SLOT) cancelTask(agent, place);
}

/** At `suspending`. */
export function pause(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  for (const slot of place.alarms) alarmAt(agent, slot)?.pause();
}

/** At `suspended`. */
export function sleep(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  pauseHosted(agent, place);
}

/** At `resuming`. */
export function unpause(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  for (const slot of place.alarms) alarmAt(agent, slot)?.resume();
  resumeHosted(agent, place);
}

/** At `stopping`. */
export function release(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  const { alarms } = place;
  for (let index = 0; index < alarms.length; index++) clearAlarm(agent, alarms[index]!);
}

/** At `done`. */
export function finishRelease(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  if (place.task !== NO_SLOT) cancelTask(agent, place);
  if (place.memory !== NO_SLOT) agent.slots[place.memory] = undefined;
  if (place.hosted.length > 0) closeHosted(agent, place);
  if (place.resets) reset(agent, place.resets);
  if (agent.word(place) & Bit.HasMarks)
    for (const child of place.children) agent.update(child, Bit.PassedOver, 0);
}

function reset(agent: AgentState, keys: readonly Key[]): void {
  agent.gate.isDeciding = true;
  for (const key of keys) agent.write(key, key.freshDefault());
  agent.gate.isDeciding = false;
}
