import { Key } from '../../blackboard/keys.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { expire, invalidateKey } from '../guards/invalidate.js';
import type { Site } from '../tree/place.js';
import { takeControl } from './effect.js';

// An agent that shares its control state cannot mark a guard in it as out of date. It keeps the reason as news,
// which the laws take in when it is next served, or as soon as the running effect returns.

/** A key that has been written, or a guard whose time to be read again has come. */
export type News = Key | Site;

/** Looking for a repeat among more than this would cost more than taking it in twice. */
const FEW = 16;

/** Has an agent hear of a key's change. Returns whether it cares about the key. */
export function noteWrite(agent: AgentState, key: Key): boolean {
  const { situation } = agent;
  if (situation === undefined) return invalidateKey(agent, key);
  // On its way to another situation it may have read anything that the tree's guards ever have.
  const isOnRoute = (agent.flags & Flag.OnRoute) !== 0;
  if (isOnRoute ? agent.binding.layout.tracker.readers[key.index] === undefined : !situation.heeds(key))
    return false;
  if (isOnRoute || !(agent.flags & Flag.Periodic)) {
    addNews(agent, key);
    return true;
  }
  // Until its turn it is in a state of its own, with some guards out of date.
  takeControl(agent);
  return invalidateKey(agent, key);
}

/** Has an agent read a guard again, although no key has changed. */
export function noteExpiry(agent: AgentState, site: Site, mayWait: boolean): void {
  if (agent.flags & Flag.Periodic) takeControl(agent);
  if (agent.situation === undefined) expire(agent, site, mayWait);
  else addNews(agent, site);
}

function addNews(agent: AgentState, item: News): void {
  const { news } = agent;
  if (news === undefined) {
    agent.news = item;
    agent.flags |= Flag.HasNews;
    agent.gate.enqueue(agent);
  } else if (!Array.isArray(news)) {
    if (news !== item) agent.news = [news, item];
  } else if (news.length > FEW || !news.includes(item)) news.push(item);
}

/** The effect that takes the oldest item of news. It answers with a number that stands for the item. */
export function takeNews(agent: AgentState): number {
  const news = agent.news!;
  const item = Array.isArray(news) ? news.shift()! : news;
  if (!Array.isArray(news) || news.length === 0) clearNews(agent);
  return codeOf(item);
}

const codeOf = (item: News): number => item.index * 2 + (item instanceof Key ? 0 : 1);

/** Marks the guards that an item of news, as `takeNews` numbers it, puts out of date. */
export function applyNews(agent: AgentState, code: number): void {
  const { keys, sites } = agent.binding.layout;
  if (code & 1) expire(agent, sites[code >> 1]!, false);
  else invalidateKey(agent, keys[code >> 1]!);
}

/** Takes in all of an agent's news. It must have a control state of its own. */
export function absorbNews(agent: AgentState): void {
  const { news = [] } = agent;
  clearNews(agent);
  for (const item of Array.isArray(news) ? news : [news]) applyNews(agent, codeOf(item));
}

/** Forgets an agent's news. */
export function clearNews(agent: AgentState): void {
  agent.news = undefined;
  agent.flags &= ~Flag.HasNews;
}
