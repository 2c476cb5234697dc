import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { AgentState } from './agent-state.js';

/** The next number of an agent's own stream, which follows from the world's seed and the agent's id (T4). */
export function random(agent: AgentState): number {
  agent.generator ??= xoroshiro128plusFromState(
    [1, 2, 3, 4].map((lane) => hash(`${lane}:${agent.gate.seed}:${agent.id}`)),
  );
  return uniformFloat64(agent.generator);
}

/** Mixes well, so that ids which differ in one digit start far apart. */
function hash(text: string): number {
  let mixed = 0;
  for (let index = 0; index < text.length; index++) {
    mixed = Math.imul(mixed ^ text.charCodeAt(index), 0x9e3779b1);
    mixed ^= mixed >>> 15;
  }
  mixed = Math.imul(mixed, 0x85ebca6b);
  return mixed ^ (mixed >>> 13);
}
