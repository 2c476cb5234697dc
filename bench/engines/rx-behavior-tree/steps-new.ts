import * as bt from 'rx-behavior-tree';
import { stepsAdapter } from './steps.js';

/** A script that builds each node as it gets there. */
export const adapter = stepsAdapter((nodes, build) =>
  bt.action(function* () {
    for (let index = 0; index < nodes.length; index++) yield build(index);
  }),
);
