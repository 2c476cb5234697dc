import { kindOf } from '../kinds.js';
import { ensure, type Invariant } from './invariant.js';

/** A child's activation lies inside its parent's, and so does its suspension. */
export const nesting: Invariant = (view) => ({
  event(event, node) {
    const { state } = event;
    for (const child of node.children) {
      const early = (state === 'done' && !view.idle(child)) || (state === 'suspended' && view.busy(child));
      ensure(!early, () => `${node.name} is ${state} while ${child.name} is ${view.state(child)}`);
    }
    const parent = view.parent(node);
    if (!parent || view.retires(node, event)) return;
    const fault = () => `${node.name} is ${state} while ${parent.name} is ${view.state(parent)}`;
    ensure(view.busy(parent), fault);
    if (
      (state === 'initializing' || state === 'resuming') &&
      !kindOf(parent).phased &&
      !kindOf(parent).shields
    ) {
      ensure(!view.is(parent, 'stopping', 'suspending'), fault);
    }
  },
});

/** No child begins or resumes while a sibling is busy, unless its parent is concurrent. */
export const oneBranchAtATime: Invariant = (view) => ({
  event(event, node) {
    const { state } = event;
    const parent = view.parent(node);
    if (!parent || kindOf(parent).concurrent || view.retires(node, event)) return;
    const rival = parent.children.find((child) => child !== node && view.busy(child) && !view.retires(child));
    ensure(!rival, () => `${node.name} is ${state} while ${rival!.name} is ${view.state(rival!)}`);
  },
});
