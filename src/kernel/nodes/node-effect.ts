import type { Values } from '../../api/blackboard.js';
import type { Answer, Surroundings } from '../../api/contract.js';
import { refuse } from '../../support/checks.js';
import type { AgentState } from '../agent-state.js';
import { effect, leaveRoute } from '../routes/effect.js';
import type { Place } from '../tree/place.js';

/** The function that a node gives to `n.effect`. */
export type NodeEffect<R> = (outside: Surroundings<Values, unknown, unknown>) => R;

/** The answers that are no numbers, by their codes. The codes of numbers, from -1 on, follow. */
const WORDS: readonly Answer[] = [undefined, false, true, 'success', 'failure'];
const THREW = 5;
const ZERO = 7;

/** In place of the agent and the node of `n`, while an effect runs: when it is repeated, the call that made it is long over. */
const SEALED = new Proxy({} as AgentState & Place, {
  get() {
    throw new Error('An effect cannot use the "n" of the call around it. Use its own argument.');
  },
});

/** Runs a node's effect, and returns its answer. */
export function runNodeEffect(agent: AgentState, place: Place, work: NodeEffect<Answer>): Answer {
  const code = effect(agent, attempt, work, place.index);
  if (code !== THREW) return code > THREW ? code - ZERO : WORDS[code];
  leaveRoute(agent);
  const engine = agent.gate;
  const { thrown } = engine;
  engine.thrown = undefined;
  throw thrown;
}

function attempt(agent: AgentState, work: NodeEffect<Answer>, index: number): number {
  const { engine, layout } = agent.binding;
  const { scope, surroundings } = engine;
  const { agent: outerAgent, place: outerPlace } = scope;
  surroundings.agent = agent;
  surroundings.place = layout.places[index]!;
  scope.agent = scope.place = SEALED;
  let code = THREW;
  try {
    code = codeOf(work(surroundings));
  } catch (error) {
    engine.thrown = error;
  }
  scope.agent = outerAgent;
  scope.place = outerPlace;
  return code;
}

function codeOf(answer: Answer): number {
  if (answer === undefined) return 0;
  if (typeof answer === 'boolean') return answer ? 2 : 1;
  if (typeof answer === 'number' && answer >= -1 && answer < 2 ** 29 && answer % 1 === 0)
    return answer + ZERO;
  const code = WORDS.indexOf(answer);
  return code >= 0 ? code : refuse('The answer of an effect', 'a boolean, a result, an index or -1', answer);
}
