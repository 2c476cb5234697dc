// Loaded into a server before its main.ts, to give tests a hand inside it over the IPC channel.
import { matchMaker } from '@colyseus/core';
import { ZONE_ROOM, type Host } from '../../src/hosting/index.js';

const host = (): Host => matchMaker.getHandler(ZONE_ROOM).options.host;

function hosted(zoneId: string) {
  const found = host().zones.get(zoneId);
  if (!found) throw new Error(`${zoneId} does not run here`);
  return found;
}

const commands = {
  status: async () => ({
    zones: (await matchMaker.query({ processId: matchMaker.processId })).map(
      ({ metadata }): string => metadata.zone,
    ),
    processId: matchMaker.processId,
    problems: Object.fromEntries(host().problems),
    counts: host().counts,
  }),
  npcs: (zoneId: string) => [...hosted(zoneId).zone.world.agents.keys()],
  /** Reads an NPC's shift, after setting it if one is given: a value by which to know the NPC's state again. */
  mark: (zoneId: string, npcId: string, shift?: number) => {
    const { blackboard } = hosted(zoneId).zone.world.agents.get(npcId)!;
    if (shift !== undefined) blackboard.set('shift', shift);
    return blackboard.get('shift') as number;
  },
  /** The zone's time, and each NPC's id and blackboard as text. */
  doings: (zoneId: string) => {
    const { now, agents } = hosted(zoneId).zone.world;
    return { now, npcs: [...agents].map(([id, { blackboard }]) => JSON.stringify([id, blackboard.values])) };
  },
  travellers: (zoneId: string) => hosted(zoneId).travellers,
  time: (zoneId: string) => hosted(zoneId).zone.world.now,
  send: (zoneId: string, npcIds: string[], to: string) => {
    return npcIds.filter((npcId) => hosted(zoneId).zone.send(npcId, to));
  },
  save: (zoneId: string) => hosted(zoneId).save(),
};

/** What a test may ask of a server. */
export type Commands = typeof commands;

process.on('message', async ({ id, name, args }: { id: number; name: keyof Commands; args: unknown[] }) => {
  try {
    process.send?.({ id, result: await Reflect.apply(commands[name], undefined, args) });
  } catch (error) {
    process.send?.({ id, error: String(error) });
  }
});
// No server outlives a test run that was itself killed.
process.on('disconnect', () => process.exit(1));
