import { fileWorkload } from '../scenarios/guard-files.js';

/** The same nodes as in code, with expressions for conditions. */
export const workload = fileWorkload(
  'our JSON',
  `{
  "format": "rx-behavior-tree/tree",
  "version": 1,
  "root": { "type": "selector", "children": [
    { "type": "when", "guard": "health < 20", "child": "flee" },
    { "type": "when", "guard": "enemy > 0 && distance < 5", "child": "attack" },
    { "type": "when", "guard": "enemy > 0", "child": "chase" },
    { "type": "when", "guard": "noise > 0", "child": "investigate" },
    "patrol"
  ] }
}`,
);
