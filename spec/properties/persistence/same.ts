import { assertAlike } from '../invariants/alike.js';
import type { Scenario } from '../scenario.js';
import type { Entry, Turn } from '../trace.js';
import { PersistentPlayer, type Way } from './player.js';
import type { ChangeStep, SaveStep } from './scenarios.js';

/** Each probe numbers its errors from 1, and a destroyed agent's values are left behind in its world. */
function comparable({ input, entries, after }: Turn): Turn {
  const unnumbered = (entry: Entry) =>
    'message' in entry ? { ...entry, message: entry.message.replace(/<\d+>/, '') } : entry;
  const values = after.destroyed ? { a: 0, b: 0, c: 0, jobs: [], tools: 0, seats: [] } : after.values;
  return { input, entries: entries.map(unnumbered), after: { ...after, values, hostTime: 0 } };
}

const isCompared = ({ type }: Entry) => ['heard', 'began', 'continued', 'reported'].includes(type);

/** The promises of work that nobody waits for settle only in the world that made them, and move no node. */
const comparableTurns = (turns: Turn[]) =>
  turns
    .filter(
      ({ input, entries }) =>
        input.do !== 'settle a promise' || entries.some(({ type }) => type === 'heard' || type === 'began'),
    )
    .map(comparable);

/** Throws at the first turn in which saves or reloads have changed an event, a hook call, an error or a value. */
export async function assertUndisturbed(scenario: Scenario<SaveStep | ChangeStep>, way: Way): Promise<void> {
  const { turns: plain } = await new PersistentPlayer(scenario, 'nothing').playAll(scenario.script);
  const { turns: interrupted } = await new PersistentPlayer(scenario, way).playAll(scenario.script);
  assertAlike(
    { 'no interruption': comparableTurns(plain), interruptions: comparableTurns(interrupted) },
    isCompared,
  );
}
