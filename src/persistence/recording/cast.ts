import {
  deliver,
  Ending,
  moveToCells,
  NEXT_FRAME,
  onResult,
  random,
  taskOf,
  Thrown,
} from '../../internal.js';
import type { Key, LiveAgent, Place, QueueChange, Store, WorkResult } from '../../internal.js';
import { DamagedData, entry } from '../format/envelope.js';
import type { SavedAgent, Stored } from '../format/schema.js';
import { readError } from '../format/values.js';
import { AgentLoader } from '../snapshot/load-agent.js';
import type { Match } from '../snapshot/match.js';
import type { Reader } from '../snapshot/reader.js';
import { blankAgent } from '../snapshot/world.js';
import { overwrite } from './in-place.js';
import { isError } from './log.js';
import type { InputEntry, SavedOutcome, Target } from './log.js';

/** How recorded work came out. */
export function resultOf(outcome: SavedOutcome): WorkResult {
  if (isError(outcome)) return { ending: Ending.Failure, thrown: { error: readError(outcome) } };
  if (outcome === 'frame') return NEXT_FRAME;
  return {
    ending: outcome === 'waiting' ? Ending.None : outcome === 'success' ? Ending.Success : Ending.Failure,
  };
}

/** The agents of a replay, and what does to them what the outside world once did. */
export class Cast {
  /** The latest agent with each id, destroyed or not. */
  private readonly members = new Map<string, [LiveAgent, Match]>();

  constructor(
    readonly reader: Reader,
    private readonly self: ((id: string) => unknown) | undefined,
  ) {}

  enlist(agent: LiveAgent, saved: SavedAgent): void {
    this.members.set(agent.id, [agent, this.reader.match(saved.tree)]);
  }

  agent(id: string): LiveAgent {
    return this.member(id)[0];
  }

  match(id: string): Match {
    return this.member(id)[1];
  }

  place(id: string, node: number): Place | undefined {
    return this.match(id).place(node);
  }

  apply(input: InputEntry): void {
    const { reader } = this;
    if ('to' in input) return this.write(input);
    if (input.is === 'change') return overwrite(reader.value(input.object), reader.value(input.contents));
    if (input.is === 'spawn') return this.spawn(input.agent);
    const agent = this.agent(input.agent);
    if (agent.closed) return;
    if (input.is === 'random') random(agent);
    else if (input.is === 'turn') agent.extras?.turn?.releaseDue();
    else if (input.is === 'evaluation') agent.evaluation = input.value;
    else if (input.is === 'share') {
      const { keys } = this.match(agent.id);
      moveToCells(
        agent,
        new Map(input.cells.flatMap(([key, cell]) => (keys[key] ? [[keys[key], reader.cell(cell)]] : []))),
      );
    } else if (input.is === 'result') {
      const place = this.place(agent.id, input.node);
      const task = place && taskOf(agent, place);
      if (task) deliver(task, resultOf(input.outcome), onResult);
    } else void agent[input.is]();
  }

  private member(id: string): [LiveAgent, Match] {
    const member = this.members.get(id);
    if (member === undefined) throw new DamagedData(`it has no agent "${id}".`);
    return member;
  }

  private spawn(saved: SavedAgent): void {
    const agent = blankAgent(this.reader, saved, this.self?.(saved.id));
    new AgentLoader(agent, saved, this.reader).loadKeys();
    this.reader.engine.agents.add(agent);
    this.enlist(agent, saved);
  }

  private write(input: Extract<InputEntry, { to: Target }>): void {
    const [store, key] = this.resolve(input.to);
    if (key === undefined) return;
    const value = (stored: Stored) => this.reader.value(stored);
    if (input.is === 'queue')
      store.alterQueue(key, [input.change, value(input.item), value(input.number)] as QueueChange);
    else if (input.is === 'set')
      store.write(key, isError(input.value) ? new Thrown(readError(input.value)) : value(input.value));
    else {
      overwrite(store.read(key), value(input.value));
      store.touch(key);
    }
  }

  private resolve(to: Target): [Store, Key | undefined] {
    if (typeof to !== 'number') return [this.agent(to[0]), entry(this.match(to[0]).keys, to[1], 'key')];
    const cell = this.reader.cell(to);
    // A key that was first shared during the recording has been the owner's own until now.
    cell.owner.link(cell.key, cell);
    return [cell.owner, cell.key];
  }
}
