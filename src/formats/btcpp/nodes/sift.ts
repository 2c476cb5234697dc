import type { Call } from './status.js';

/**
 * Goes through a list of children in a node's memory, and takes out those for which `stays` is false.
 * The list is one agent's own, so each entry is the answer of an effect.
 */
export function sift<M>(
  n: Call<M>,
  listIn: (memory: M) => number[],
  stays: (index: number) => boolean,
): void {
  const entryAt = (at: number) => n.effect(({ memory }) => listIn(memory)[at] ?? -1);
  const removeAt = (at: number) => n.effect(({ memory }) => void listIn(memory).splice(at, 1));
  for (let at = 0, index = entryAt(at); index >= 0; index = entryAt(at)) {
    if (stays(index)) at++;
    else removeAt(at);
  }
}
