import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import {
  positionAt,
  Zone,
  type Delivery,
  type PlayerMessage,
  type ZoneOptions,
} from '../../src/game/index.js';
import { pathOf, type Npc } from '../../src/game/npc.js';

/** Data as it comes back from a store. */
export const stored = (data: unknown): unknown => JSON.parse(JSON.stringify(data));

/** A zone on a manual clock, with all that it sends. The test fails if its world reports an error. */
export class Stage {
  readonly zone: Zone;
  readonly sent: Delivery[] = [];

  constructor(
    private readonly t: TestContext,
    private readonly options: Partial<ZoneOptions> & { id?: string } = {},
    save?: unknown,
  ) {
    const { id = 'a', ...given } = options;
    const all = { npcs: 1, neighbours: [], clock: 'manual' as const, seed: 1, ...given };
    this.zone = save === undefined ? Zone.create(id, all) : Zone.restore(id, save, all);
    this.zone.messages$.subscribe((delivery) => this.sent.push(delivery));
    t.after(() => {
      assert.equal(this.zone.world.stats().errors, 0);
      this.zone.close();
    });
  }

  restarted(): Stage {
    return new Stage(this.t, this.options, stored(this.zone.save()));
  }

  npc(id = 'a/0'): Npc {
    return this.zone.world.agents.get(id)!;
  }

  activity(id?: string) {
    return this.npc(id).blackboard.get('activity');
  }

  path(id?: string) {
    return pathOf(this.npc(id).blackboard);
  }

  position(id?: string) {
    return positionAt(this.path(id), this.zone.world.now);
  }

  advance(ms: number): void {
    this.zone.world.advance(ms);
  }

  advanceUntil(activity: string, id?: string): void {
    for (let steps = 0; this.activity(id) !== activity; steps++) {
      assert.ok(steps < 10_000, `never ${activity}`);
      this.advance(100);
    }
  }

  messages<Type extends PlayerMessage['type']>(type: Type, playerId = 'ann') {
    return this.sent
      .filter((sent) => sent.playerId === playerId && sent.message.type === type)
      .map(({ message }) => message as PlayerMessage & { type: Type });
  }

  ask(requestId: number, playerId = 'ann'): void {
    this.zone.request(playerId, { npcId: 'a/0', requestId, topic: 'news' });
  }
}

/** Lets travellers pass between zones, by way of JSON. */
export function link(...stages: Stage[]): void {
  for (const { zone } of stages)
    zone.departures$.subscribe(({ to, traveller }) =>
      stages.find((stage) => stage.zone.id === to)!.zone.admit(stored(traveller)),
    );
}
