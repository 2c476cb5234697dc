import { kindOf } from '../kinds.js';
import type { NodeSpec } from '../scenario.js';
import { ensure, type Invariant } from './invariant.js';

function mayMissDeadline(node: NodeSpec): boolean {
  const { stop, suspend, stopTimeout } = node.options as Record<string, unknown>;
  const endless = JSON.stringify([stop, suspend]).includes('never');
  return endless || stopTimeout !== undefined || Boolean(kindOf(node).phased || kindOf(node).shields);
}

/** Each error of live work is reported once, under its node, and the engine adds none of its own. */
export const errorsReported: Invariant = (view) => ({
  entry(entry, { entries }) {
    if (entry.type === 'threw') {
      const { length } = entries.filter(
        (it) => it.type === 'reported' && it.node === entry.node && it.message.includes(entry.message),
      );
      ensure(length === 1, () => `${entry.message} of ${entry.node} was reported ${length} times`);
    }
    ensure(entry.type !== 'wrote late', () => `${entry.node} wrote after it was cancelled`);
    if (entry.type !== 'reported') return;
    ensure(entry.source !== 'unknown', () => `the engine reported: ${entry.message}`);
    ensure(
      entry.source !== 'changed tree' || view.isChanging,
      () => `the tree has not changed, but the engine reported: ${entry.message}`,
    );
    // Without this, a deadline would hide every stop that the engine forgot to finish.
    ensure(
      entry.source !== 'deadline' ||
        view.scenario.script.some((step) => step.do === 'stall') ||
        mayMissDeadline(view.node(entry.node!)),
      () => `${entry.node} missed a deadline, but its clean-up is quick`,
    );
  },
});
