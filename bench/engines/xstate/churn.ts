import { createActor, createMachine, type AnyActor } from 'xstate';
import type { ChurnAdapter } from '../../scenarios/churn.js';
import type { Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES } from '../../scenarios/guard.js';
import { recorded } from './recorded.js';

const LEAVE = { type: 'leave' };

/** `actor.stop()` runs no exit action, so a guard leaves by a final state. */
export const adapter: ChurnAdapter<AnyActor> = ({ ledger, sensesOf }) => {
  const always = BRANCHES.map(({ name, holds }) => ({
    guard: holds && (({ context }: { context: Guard }) => holds(context.senses)),
    target: name,
  }));
  const states = BRANCHES.map(
    ({ name }, branch) => [name, { ...recorded(ledger, branch), on: { leave: 'gone' } }] as const,
  );
  const machine = createMachine({
    types: {} as { context: Guard; input: Guard },
    context: ({ input }) => input,
    initial: 'spawned',
    states: { spawned: { always }, ...Object.fromEntries(states), gone: { type: 'final' } },
  });
  return {
    spawn: (id) => createActor(machine, { input: { id, senses: sensesOf(id), branch: -1 } }).start(),
    destroy: (actor) => actor.send(LEAVE),
    endFrame() {},
  };
};
