import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';
import { ACTIONS, type LoadAdapter } from '../../scenarios/load.js';

/** The format is told from the text. */
export const adapter: LoadAdapter = (text, act) => {
  const nodes = Object.fromEntries(ACTIONS.map((name, index) => [name, bt.action(() => act(index))]));
  const tree = loadTree(text, { nodes });
  return () => bt.createWorld({ clock: 'manual' }).spawn(tree);
};
