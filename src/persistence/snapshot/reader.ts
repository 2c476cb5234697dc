import { awaitFrame, Cell, Queue, SharedStore, suggestion } from '../../internal.js';
import type { AgentState, Alarm, Engine, FrameWaiter, Layout, Store, Timer } from '../../internal.js';
import { DamagedData, entry } from '../format/envelope.js';
import type { SavedCell, Stored, Tables, When } from '../format/schema.js';
import { textToWord } from '../format/states.js';
import { readValue } from '../format/values.js';
import { Match } from './match.js';

type Waiter = Partial<Timer & FrameWaiter>;

/** Resolves what saved agents refer to, in the world that they are loaded into. */
export class Reader {
  /** The boards and agents loaded so far, by their saved serials. */
  readonly stores = new Map<number, Store>();
  readonly cells: Cell[] = [];
  /** What to add to a saved time. */
  shift = 0;
  /** Whether timers keep their saved order among the world's, or come after those that it has. */
  keepsOrder = true;
  private readonly matches: Match[] = [];
  private readonly words: number[] = [];
  private readonly waiting: [agent: AgentState, waiter: Waiter, when: When][] = [];

  constructor(
    readonly engine: Engine,
    private readonly tables: Tables,
    private readonly pool: readonly unknown[],
    private readonly trees: ReadonlyMap<string, Layout>,
  ) {}

  value(stored: Stored): unknown {
    return readValue(stored, this.pool);
  }

  word(index: number): number {
    return (this.words[index] ??= textToWord(entry(this.tables.states, index, 'state')));
  }

  match(index: number): Match {
    if (this.matches[index]) return this.matches[index];
    const saved = entry(this.tables.trees, index, 'tree');
    const layout = this.trees.get(saved.name);
    if (!layout)
      throw new Error(
        `The data needs tree "${saved.name}". Pass it in "trees".${suggestion(saved.name, this.trees.keys())}`,
      );
    return (this.matches[index] = new Match(saved, layout));
  }

  savedCell(index: number): SavedCell {
    return entry(this.tables.cells, index, 'shared key');
  }

  cell(index: number): Cell {
    if (this.cells[index]) return this.cells[index];
    const { owner: serial, key: id, value, queue } = this.savedCell(index);
    if (value === undefined && queue === undefined)
      throw new DamagedData(`shared key ${index} has no value.`);
    const content = queue
      ? new Queue(queue.map(([item, time]) => ({ item: this.value(item), time: time + this.shift })))
      : this.value(value!);
    // Its owner may be gone, or may have left the key behind, while others still share it.
    const saved = this.stores.get(serial);
    const owner = saved?.keyById(id)
      ? saved
      : new SharedStore(this.engine, serial, { [id]: undefined }, 'unnamed');
    const cell = new Cell(owner, owner.keyById(id)!, content);
    if (owner instanceof SharedStore) owner.link(cell.key, cell);
    return (this.cells[index] = cell);
  }

  /** Notes when something is to be served. Nothing reaches the clock until `arm`. */
  await(agent: AgentState, waiter: Waiter, when: When): void {
    if (when[0] === 'paused') (waiter as Alarm).remaining = when[1];
    else if (when[0] !== 'never') this.waiting.push([agent, waiter, when]);
  }

  /** Sets the timers and frame calls, in their saved order. Turns come first, since frame calls may wait for them. */
  arm(): void {
    const { timers } = this.engine.clock;
    const rank = ([, , when]: (typeof this.waiting)[number]) =>
      (when[2] as number) - (when[0] === 'timer' ? 2 ** 50 : 0);
    for (const [agent, waiter, when] of this.waiting.splice(0).sort((a, b) => rank(a) - rank(b))) {
      const time = (when[1] as number) + this.shift;
      if (when[0] === 'timer') timers.add(waiter as Timer, time, this.keepsOrder ? when[2] : undefined);
      else
        awaitFrame(agent, waiter as FrameWaiter, waiter === agent.extras?.poller ? 'polls' : 'frames', time);
    }
  }
}
