import * as bt from 'rx-behavior-tree';
import { stepsAdapter } from './steps.js';

/** A script. */
export const adapter = stepsAdapter((nodes) =>
  bt.action(function* () {
    for (const node of nodes) yield node;
  }),
);
