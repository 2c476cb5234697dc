import type { Surroundings } from '../../api/contract.js';

/** The effect of a node whose `kept` value is a count. */
export function countOne(outside: Pick<Surroundings<unknown, unknown, unknown>, 'kept'>): void {
  outside.kept = (outside.kept as number) + 1;
}
