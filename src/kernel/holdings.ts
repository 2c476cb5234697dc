import type { Key } from '../blackboard/keys.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { clearAlarm, pauseAlarm, resumeAlarm } from './alarms.js';
import { closeHosted, openHosted, pauseHosted, resumeHosted } from './guards/hosted.js';
import { cycleOf } from './livelock.js';
import { keepError } from './outcomes.js';
import { effect } from './routes/effect.js';
import { NO_SLOT } from './tree/place.js';
import type { Place } from './tree/place.js';
import { Bit } from './word.js';
import { cancelTask } from './work/task.js';

// What an activation holds (memory, watches, alarms, work, subscriptions, private keys), and when it
// lets go of each: stop clears, suspend keeps (L8).

/** At `initializing`. Returns false if the node's memory could not be made. */
export function acquire(agent: AgentState, place: Place): boolean {
  agent.flags |= Flag.Unswept;
  // An agent that is restless follows no route.
  if (agent.situation === undefined) cycleOf(agent)?.counts.delete(place);
  if (place.hosted.length > 0) openHosted(agent, place);
  if (place.cursor !== NO_SLOT) agent.control[place.cursor] = place.kind.cursor!;
  if (place.memory === NO_SLOT || effect(agent, makeMemory, place)) return true;
  agent.update(place, 0, Bit.Errored);
  return false;
}

function makeMemory(agent: AgentState, place: Place): boolean {
  try {
    agent.slots[place.memory] = place.kind.memory!();
    return true;
  } catch (error) {
    agent.reportError(error, `the memory of ${place.info.path}`, place);
    keepError(agent, place, error);
    return false;
  }
}

function goQuiet(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  if (place.stamp !== NO_SLOT) agent.control[place.stamp] = 0;
  cancelTask(agent, place);
}

/** At `suspending`. */
export function pause(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  for (const slot of place.alarms) effect(agent, pauseAlarm, slot);
}

/** At `suspended`. */
export function sleep(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  pauseHosted(agent, place);
}

/** At `resuming`. */
export function unpause(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  for (const slot of place.alarms) effect(agent, resumeAlarm, slot);
  resumeHosted(agent, place);
}

/** At `stopping`. */
export function release(agent: AgentState, place: Place): void {
  goQuiet(agent, place);
  const { alarms } = place;
  for (let index = 0; index < alarms.length; index++) effect(agent, clearAlarm, alarms[index]!);
}

/** At `done`. */
export function finishRelease(agent: AgentState, place: Place): void {
  agent.flags |= Flag.Unswept;
  cancelTask(agent, place);
  if (place.cursor !== NO_SLOT) agent.control[place.cursor] = 0;
  if (place.memory !== NO_SLOT) effect(agent, dropMemory, place);
  if (place.hosted.length > 0) closeHosted(agent, place);
  if (place.resets) effect(agent, reset, place.resets);
  if (agent.word(place) & Bit.HasMarks)
    for (const child of place.children) agent.update(child, Bit.PassedOver, 0);
}

function dropMemory(agent: AgentState, place: Place): void {
  agent.slots[place.memory] = undefined;
}

function reset(agent: AgentState, keys: readonly Key[]): void {
  agent.gate.isDeciding = true;
  for (const key of keys) agent.write(key, key.freshDefault());
  agent.gate.isDeciding = false;
}
