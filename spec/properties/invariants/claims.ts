import { UNITS } from '../scenario.js';
import { ensure, type Invariant } from './invariant.js';

/** No unit is both free and in use, or free twice, and all are free once the tree is at rest. */
export const unitsConserved: Invariant = (view) => ({
  settled({ after: { values } }) {
    const { tools, seats } = values;
    const inUse = view.nodes.filter((node) => node.kind === 'claim' && view.is(node.children[0]!, 'running'));
    const seated = inUse.filter(({ options }) => 'from' in options).length;
    const state = () =>
      `${tools} tools and [${seats}] are free, with [${inUse.map(({ name }) => name)}] active`;
    const spare = [UNITS.tools - tools - (inUse.length - seated), UNITS.seats.length - seats.length - seated];
    ensure(tools >= 0 && new Set(seats).size === seats.length && Math.min(...spare) >= 0, state);
    if (view.idle(view.root)) ensure(Math.max(...spare) === 0, state);
  },
});
