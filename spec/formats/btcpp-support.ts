import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile } from 'rx-behavior-tree/formats';
import { leaf, takes } from 'rx-behavior-tree/testing';
import { emptyStage } from '../support/stage';

/** A version 4 file whose main tree is `body`. */
export const xml = (body: string, rest = '', format = 'BTCPP_format="4"') =>
  `<root ${format} main_tree_to_execute="Main"><BehaviorTree ID="Main">${body}</BehaviorTree>${rest}</root>`;

/** Another tree of the file. */
export const subtree = (id: string, body: string) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;

/** Stands in for any node that the host has not supplied. */
export const stub = (_need, _ports, children) => (children.length > 0 ? bt.sequence(children) : bt.wait(30));

/** A file's errors, as `line:column message`. */
export const errorsIn = (text: string, options = {}) =>
  readTreeFile(text, options).errors.map(({ line, column, message }) => `${line}:${column} ${message}`);

/** Runs a file or a main tree's body. `A`, `B` and `C` run until finished; `Slow` takes 100 ms to stop. */
export function play(text: string, blackboard = {}, { nodes = {}, ...options }: any = {}) {
  const said: unknown[] = [];
  const all = {
    A: leaf('A'),
    B: leaf('B'),
    C: leaf('C'),
    Slow: leaf('Slow', { stop: takes(100) }),
    Say: ({ text }) => bt.action((ctx) => void said.push(text.get(ctx))),
    ...nodes,
  };
  const load = (text: string) =>
    loadTree(text.startsWith('<root') ? text : xml(text), { nodes: all, blackboard, ...options });
  const tree = load(text);
  const stage = emptyStage();
  const actor = stage.spawn(tree);
  const active = () =>
    ['A', 'B', 'C', 'Slow'].filter((name) => actor.count(`${name}.init`) > actor.count(`${name}.stop`));
  return { ...stage, ...actor, tree, load, said, active };
}
