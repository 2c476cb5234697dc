import { createActor, createMachine } from 'xstate';
import { chooseAction } from '../../scenarios/guard-plans.js';
import { poll, type Guard } from '../../scenarios/guard-polling.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { FrameClock } from '../../scenarios/timers.js';
import { ACTIVITIES, CHORE, LOOK, LOOK_PERIOD, TOWN_PLAN } from '../../scenarios/town.js';

type Args = { context: Guard };

/** A state for each activity and for leaving it. The activity is chosen by hand, and only a change is sent. */
export const adapter: GuardAdapter = (setup) => {
  const { ledger } = setup;
  const clock = new FrameClock();
  const every = (period: number, what: number) => {
    const actions = ({ context }: Args) => ledger.start(context.id, what);
    return {
      initial: 'waiting',
      states: { waiting: { after: { [period]: { target: 'waiting', reenter: true, actions } } } },
    };
  };
  const states = ACTIVITIES.flatMap(({ period, leaving }, activity) => {
    const entry = ({ context }: Args) => ledger.start(context.id, activity);
    const done = { target: 'choosing', actions: ({ context }: Args) => ledger.stop(context.id, activity) };
    return [
      [
        `doing${activity}`,
        { entry, on: { leave: leaving > 0 ? `leaving${activity}` : done }, ...every(period, CHORE) },
      ],
      [
        `leaving${activity}`,
        { entry: ({ context }: Args) => (context.branch = -1), after: { [leaving]: done } },
      ],
    ];
  });
  const choosing = {
    entry: ({ context }: Args) => (context.branch = chooseAction(TOWN_PLAN, context)),
    always: ACTIVITIES.map((_, activity) => ({
      target: `doing${activity}`,
      guard: ({ context }: Args) => chooseAction(TOWN_PLAN, context) === activity,
    })),
  };
  const machine = createMachine({
    types: {} as { context: Guard; input: Guard },
    context: ({ input }) => input,
    type: 'parallel',
    states: {
      day: { initial: 'choosing', states: { choosing, ...Object.fromEntries(states) } },
      look: every(LOOK_PERIOD, LOOK),
    },
  });
  const leave = { type: 'leave' };
  const { write } = poll(
    setup,
    (guard) => {
      const actor = createActor(machine, { clock, input: guard }).start();
      return { guard: actor.getSnapshot().context, actor };
    },
    ({ guard, actor }) =>
      guard.branch >= 0 && chooseAction(TOWN_PLAN, guard) !== guard.branch && actor.send(leave),
  );
  return { write, endFrame: () => clock.advance() };
};
