import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';

const FRAME = 10;
const AGENTS = 15;

/** What is written to each key, by chance. */
const INPUTS = {
  a: [0, 1],
  b: [1, 0, 2],
  count: [1, 2],
  rounds: [2, 0, 1, -1],
  hz: [50, 20],
  queue: ['', '1', '2;3'],
  item: [0],
};
const WRITTEN = ['a', 'a', 'a', 'b', 'b', 'b', 'count', 'rounds', 'hz', 'queue'];
const LUCK = ['stop', 'suspend', ...Array<string>(18).fill('go on')];
const DEFAULTS = Object.fromEntries(Object.entries(INPUTS).map(([key, values]) => [key, values[0]]));

/** A choice that follows from some numbers alone, so that the order of asking changes nothing. */
function pick<T>(choices: readonly T[], ...numbers: number[]): T {
  let hash = 1;
  for (const number of numbers) {
    hash = Math.imul(hash ^ number, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return choices[(hash >>> 4) % choices.length];
}

/** Agents that run one file, each with inputs of its own, and a trace of all that can be seen of them. */
export class Crowd {
  readonly trace: string[] = [];
  readonly errors: string[] = [];
  /** The kinds of the nodes that have been heard of. */
  readonly kinds = new Set<string>();
  private readonly world: bt.World;
  private readonly agents: bt.Agent<any>[];
  private frame = 0;

  constructor(text: string, listens: boolean) {
    const tree = loadTree(text, { blackboard: DEFAULTS, nodes: this.nodes() });
    this.world = bt.createWorld({ clock: 'manual', seed: 1 });
    this.world.errors$.subscribe(({ message }) => this.errors.push(message));
    this.agents = Array.from({ length: AGENTS }, (_, id) =>
      this.world.spawn(tree, { id: `${id}`, self: this.selfOf(id), start: false }),
    );
    if (listens) this.world.events$.subscribe(({ node }) => this.kinds.add(node.kind));
  }

  play(frames: number): this {
    for (const last = this.frame + frames; this.frame < last; this.frame++) {
      this.agents.forEach((agent, id) => this.disturb(agent, id));
      this.world.advance(FRAME);
      for (const { id, blackboard } of this.agents)
        this.trace.push(`${id} ${JSON.stringify(blackboard.values)}`);
    }
    return this;
  }

  private selfOf(id: number) {
    return {
      id,
      ask: () => pick([true, true, false], id, this.frame >> 1),
      act: (...args: unknown[]) => {
        this.trace.push(`${id} act ${JSON.stringify(args)}`);
        return pick(['mistreevous.succeeded', 'mistreevous.failed', undefined], id, this.frame, 1);
      },
    };
  }

  private disturb(agent: bt.Agent<any>, id: number): void {
    const key = pick(WRITTEN, id, this.frame, 2);
    agent.blackboard.set(key, pick(INPUTS[key], id, this.frame, 3));
    const luck = pick(LUCK, id, this.frame, 4);
    if (luck === 'stop') agent.stop();
    else if (luck === 'suspend') agent.suspend();
    else if (agent.state === 'suspended') agent.resume();
    else if (agent.state === 'none' || agent.state === 'done') agent.start();
  }

  private nodes() {
    let count = 0;
    /** Each use in a file is a leaf of its own, whose hooks give one of these results by chance. */
    const leaf = (results: Partial<Record<bt.Phase, bt.Work[]>>) => () => {
      const serial = count++;
      const hook = (phase: bt.Phase) => (ctx: bt.Context<any, any>) => {
        this.trace.push(`${ctx.self.id} leaf ${serial} ${phase}`);
        return pick(results[phase] ?? [undefined], ctx.self.id, this.frame, serial, phase.length);
      };
      return bt.action({ init: hook('init'), run: results.run && hook('run'), stop: hook('stop') });
    };
    const run: bt.Work[] = [bt.SUCCESS, bt.SUCCESS, bt.FAILURE, bt.RUNNING, bt.RUNNING];
    return {
      Work: leaf({ run }),
      Quick: leaf({ run: [bt.SUCCESS, bt.SUCCESS, bt.SUCCESS, bt.FAILURE] }),
      Slow: leaf({ run, stop: [bt.SUCCESS, bt.RUNNING] }),
      Hold: leaf({}),
      IsA: bt.condition((bb: any) => bb.a),
    };
  }
}
