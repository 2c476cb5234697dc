import type { Key } from '../../blackboard/keys.js';
import type { AgentState } from '../agent-state.js';
import type { Site } from '../tree/place.js';
import { hasRead } from './tracker.js';

// In a large tree hundreds of guards may have read one key, though only a few matter to any one agent. A write
// looks at a key's first readers directly. For the rest, each agent keeps a bit that says "read it lately".

/** How many of a key's readers are looked at on every write. */
export const FIRST_READERS = 8;
/** As many as fit a small integer in every JavaScript engine. */
const BITS = 30;

/** Notes a guard among the late readers of each key that it has just read. */
export function noteLateReads(agent: AgentState, site: Site): void {
  const { crowdedKeys } = site;
  for (let index = 0; index < crowdedKeys.length; index++) {
    const key = crowdedKeys[index]!;
    if (hasRead(agent, site, key)) noteLateReader(agent, key, site.positions[key.index]!);
  }
}

/** Works the bits out for an agent that has been following routes, which keep none. */
export function rebuildLateReaders(agent: AgentState): void {
  for (const site of agent.binding.layout.sites) if (agent.int(site.reads) !== 0) noteLateReads(agent, site);
}

function noteLateReader(agent: AgentState, key: Key, position: number): void {
  const words = ((agent.more.lateReaders ??= [])[key.index] ??= []);
  const word = ((position - FIRST_READERS) / BITS) | 0;
  while (words.length <= word) words.push(0);
  words[word]! |= 1 << ((position - FIRST_READERS) % BITS);
}

/** Calls `visit` for each of those that has read the key lately, and forgets them if told to. Returns whether any call returned true. */
export function visitLateReaders(
  agent: AgentState,
  key: Key,
  readers: readonly Site[],
  isForgotten: boolean,
  visit: (agent: AgentState, site: Site, key: Key) => boolean,
): boolean {
  const words = agent.extras?.lateReaders?.[key.index];
  let found = false;
  for (let word = 0; words !== undefined && word < words.length; word++) {
    for (let bits = words[word]!; bits !== 0; bits &= bits - 1) {
      const position = FIRST_READERS + word * BITS + 31 - Math.clz32(bits & -bits);
      if (visit(agent, readers[position]!, key)) found = true;
    }
    if (isForgotten) words[word] = 0;
  }
  return found;
}
