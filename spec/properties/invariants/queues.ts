import { consumersOf } from '../builder.js';
import { ensure, type Invariant } from './invariant.js';

/** Each item is in one place: the queue, a `consume`, or completed. Only an option that drops items loses one. */
export const itemsConserved: Invariant = (view) => {
  const consumers = consumersOf(view.scenario.tree);
  const mayDrop = consumers.some(({ options }) => 'maxAge' in options || 'requeue' in options);
  const itemOf = new Map<string, number>();
  const serving = new Set<string>();
  const completed: number[] = [];
  return {
    entry(entry) {
      if (entry.type === 'took') itemOf.set(entry.node, entry.item);
    },
    event({ state, outcome }, node) {
      const parent = view.parent(node);
      if (state === 'initializing' && parent?.kind === 'consume') serving.add(parent.name);
      if (state === 'done' && serving.delete(node.name) && outcome !== 'stopped')
        completed.push(itemOf.get(node.name)!);
    },
    settled({ after: { values, pushed } }) {
      const inHand = consumers.filter((node) => !view.idle(node)).map(({ name }) => itemOf.get(name));
      const all = [...values.jobs, ...inHand, ...completed];
      const places = () =>
        `of ${pushed}, queued [${values.jobs}], in hand [${inHand}], completed [${completed}]`;
      ensure(new Set(all).size === all.length, () => `an item is in two places: ${places()}`);
      ensure(mayDrop || all.length === pushed, () => `an item is lost: ${places()}`);
    },
  };
};
