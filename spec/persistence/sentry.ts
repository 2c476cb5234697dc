// The agent that the recording specs record.
import * as bt from 'rx-behavior-tree';
import { record, replay, type AnyTree } from 'rx-behavior-tree/persistence';
import { hear } from '../properties/replay/player.js';

export type Board = { alarm: boolean; data: any };

export function sentry({
  ms = 100,
  hide = 500,
  guard = (bb: Board): unknown => bb.alarm,
  name = 'shout',
  run = () => {},
} = {}) {
  const root = bt.forever<Board>(
    bt.selector<Board>([
      bt.when<Board>(guard, bt.sequence([bt.action<Board>({ name, run }), bt.wait(hide, { name: 'hide' })])),
      bt.wait(ms, { name: 'rest' }),
    ]),
  );
  return bt.defineTree<Board>({ alarm: false, data: null }, root, { name: 'sentry' });
}

export function recorded(options = {}, tree = sentry()) {
  const world = bt.createWorld({ clock: 'manual', seed: 1 });
  const errors: string[] = [];
  world.errors$.subscribe(({ message }) => errors.push(message));
  const agent = world.spawn(tree, { id: 'ann' });
  const heard = hear(world.events$);
  return { world, tree, agent, board: agent.blackboard, errors, heard, recorder: record(world, options) };
}

/** A rest, an alarm at 150 ms, and the rest of a second. */
export function night(tree = sentry()) {
  const game = recorded({}, tree);
  game.world.advance(150);
  game.board.set('alarm', true);
  game.world.advance(850);
  return game;
}

export function open(recorder, tree: AnyTree | AnyTree[] = sentry(), options = {}) {
  const player = replay(JSON.stringify(recorder.take()), { trees: [tree].flat(), ...options });
  const read = () => player.world.agents.get('ann')!.blackboard.get('data') as any;
  return { player, read, heard: hear(player.world.events$) };
}

export function replayed(...args: Parameters<typeof open>) {
  const opened = open(...args);
  opened.player.run();
  return opened;
}
