import { createWorld, type World } from 'rx-behavior-tree';
import { Subject, type Observable } from 'rxjs';
import type { Point } from './geometry.js';
import type { Delivery, Departure, Question } from './protocol.js';

/** How a zone is set up. */
export interface ZoneOptions {
  npcs: number;
  neighbours: string[];
  clock?: 'manual';
}

/** One world of NPCs and the players among them. */
export class Zone {
  readonly departures$: Observable<Departure> = new Subject();
  readonly messages$: Observable<Delivery> = new Subject();
  private constructor(readonly id: string, readonly world: World) {}
  static create(id: string, options: ZoneOptions): Zone {
    return new Zone(id, createWorld({ clock: options.clock }));
  }
  static restore(id: string, _data: unknown, options: ZoneOptions): Zone {
    return Zone.create(id, options);
  }
  save(): unknown {
    return {};
  }
  admit(_traveller: unknown): void {}
  join(_playerId: string, _at: Point): void {}
  move(_playerId: string, _to: Point): void {}
  request(_playerId: string, _question: Question): void {}
  leave(_playerId: string): void {}
  close(): void {
    this.world.destroy();
  }
}
