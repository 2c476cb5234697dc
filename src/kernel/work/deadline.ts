import type { AgentState } from '../agent-state.js';
import { Alarm } from '../alarms.js';
import { blame } from '../causes.js';
import { nextOpen } from '../children.js';
import { abortChildren, proceed } from '../lifecycle.js';
import { effect, takeControl } from '../routes/effect.js';
import type { Place } from '../tree/place.js';
import { Bit, Stage, stageOf } from '../word.js';
import { cancelTask, jobOf, Task, taskOf } from './task.js';
import type { Job } from './task.js';

// Clean-up is never interrupted, but it cannot go on for ever (L6).

const timeoutOf = (agent: AgentState, place: Place): number =>
  place.kind.stopTimeout ?? agent.gate.stopTimeout;

/** Gives clean-up work that did not end at once its deadline. */
export function setDeadline(task: Task): void {
  task.more.deadline = new Alarm(task.agent, onDeadline, task.place).set(timeoutOf(task.agent, task.place));
}

/** Sets the deadline of clean-up that a node's children do. */
export function awaitChildren(agent: AgentState, place: Place): void {
  const phase = stageOf(agent.word(place)) === Stage.Stopping ? 'stop' : 'suspend';
  agent.update(place, 0, Bit.Working);
  effect(agent, beginWaiting, jobOf(agent, place, phase));
}

function beginWaiting(agent: AgentState, job: Job): void {
  setDeadline((agent.slots[job.place.task] = new Task(agent, job)));
}

/** The ring of a deadline's alarm. */
export function onDeadline(agent: AgentState, place: Place): void {
  takeControl(agent);
  const { phase } = taskOf(agent, place)!;
  const error = new Error(
    `It missed its deadline: it had not ended after ${timeoutOf(agent, place)} ms. Make it end, or raise stopTimeout.`,
  );
  agent.reportError(error, `the ${phase} work of ${place.info.path}`, place);
  blame(agent, 'deadline', place);
  cancelTask(agent, place);
  abortChildren(agent, place, nextCleaning);
  proceed(agent, place);
}

/** Goes through the open children but a suspended `run` subtree, which is no part of the clean-up. */
function nextCleaning(agent: AgentState, place: Place, previous?: Place): Place | undefined {
  const child = nextOpen(agent, place, previous);
  const isKept = child && (child === place.subtree('run') || agent.word(child) & Bit.Parked);
  return isKept ? nextCleaning(agent, place, child) : child;
}
