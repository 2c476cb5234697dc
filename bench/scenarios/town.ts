// Townsfolk with a dozen activities. Each has a chore that comes round, and most take time to leave.
import { FRAME } from '../harness/workload.js';
import type { Plan, Test } from './guard-plans.js';
import { change } from './guard-polling.js';
import type { Senses } from './guard-script.js';
import type { GuardAdapter, GuardSetup } from './guard.js';
import { FrameClock } from './timers.js';

let count = 0;
const choice = (...tests: Test[]): Plan => [...tests, undefined].map((holds) => ({ holds, plan: count++ }));

/** Danger, then a stranger, then a noise, then the day's work. */
export const TOWN_PLAN: Plan = [
  { holds: (s) => s.health < 15, plan: choice((s) => s.enemy > 0) },
  {
    holds: (s) => s.enemy > 0 && s.distance < 8,
    plan: choice(
      (s) => s.distance < 2,
      (s) => s.health > 60,
    ),
  },
  {
    holds: (s) => s.noise > 0 && s.distance < 12,
    plan: choice(
      (s) => s.distance < 4,
      (s) => s.health < 40,
    ),
  },
  {
    plan: choice(
      (s) => s.health < 35,
      (s) => s.health < 55,
      (s) => s.distance > 15,
      (s) => s.distance % 2 === 0,
    ),
  },
];

/** By number: the time between chores, and the time that leaving takes. */
export const ACTIVITIES = Array.from({ length: count }, (_, activity) => ({
  period: FRAME * (15 + 5 * activity),
  leaving: FRAME * 4 * (activity % 4),
}));

/** What the ledger is told of a chore, and of the look around that goes on beside all activities. */
export const CHORE = count;
export const LOOK = count + 1;
export const LOOK_PERIOD = FRAME * 100;

/** Keeps the waits and the lifecycle by hand. `chooserOf` makes what names an agent's activity. */
export function townByHand(
  { agents, ledger, sensesOf }: GuardSetup,
  chooserOf: (senses: Senses) => () => number,
): ReturnType<GuardAdapter> {
  const clock = new FrameClock();
  const all = Array.from({ length: agents }, (_, id) => {
    const senses = sensesOf(id);
    const choose = chooserOf(senses);
    let activity = -1;
    let chore: ReturnType<FrameClock['setTimeout']> | undefined;
    const awaitChore = () => (chore = clock.setTimeout(doChore, ACTIVITIES[activity].period));
    const doChore = () => (ledger.start(id, CHORE), awaitChore());
    const look = () => (ledger.start(id, LOOK), clock.setTimeout(look, LOOK_PERIOD));
    const begin = () => (ledger.start(id, (activity = choose())), awaitChore());
    const leave = () => (ledger.stop(id, activity), begin());
    const reconsider = () => {
      if (chore === undefined || choose() === activity) return;
      clock.clearTimeout(chore);
      chore = undefined;
      if (ACTIVITIES[activity].leaving > 0) clock.setTimeout(leave, ACTIVITIES[activity].leaving);
      else leave();
    };
    begin();
    clock.setTimeout(look, LOOK_PERIOD);
    return { senses, reconsider };
  });
  return {
    write: (id, key, value) => change(all[id].senses, key, value) && all[id].reconsider(),
    endFrame: () => clock.advance(),
  };
}
