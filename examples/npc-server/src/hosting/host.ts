import { matchMaker } from '@colyseus/core';
import { Subject, type Observable } from 'rxjs';
import type { Config } from '../config.js';
import { HostedZone, type Counts, type SaveReport } from './hosted-zone.js';
import type { Claim } from './store.js';

/** A failed save is tried again after this long, if the save period is longer. */
const RETRY_MS = 2000;
/** A timer may fire this early, and must not get a second save in the same turn for it. */
const EARLY_MS = 5;

/** The name under which the zones' room is defined. */
export const ZONE_ROOM = 'zone';

/** What the zones' room is created with. It gets its zone from `host.open(zone)`, and closes it. */
export interface ZoneRoomOptions {
  zone: string;
  host: Host;
}

/** The zones that run in this process. It saves each once a period, at its own moment. */
export class Host {
  readonly zones = new Map<string, HostedZone>();
  /** Why each zone that should run here does not. */
  readonly problems = new Map<string, string>();
  readonly counts: Counts = { saves: 0, saveFailures: 0, departures: 0, arrivals: 0, zonesLost: 0 };
  /** This process has tried to open each zone that fell to it at its start. */
  ready = false;
  /** A zone was closed without its last save. */
  droppedChanges = false;

  private readonly saves = new Subject<SaveReport>();
  readonly saves$: Observable<SaveReport> = this.saves.asObservable();
  private readonly saveTimers = new Map<string, NodeJS.Timeout>();

  constructor(readonly config: Config) {}

  /** Runs a claimed zone. Rejects if its save cannot be read. */
  async load(zoneId: string, claim: Claim): Promise<HostedZone> {
    const { zoneIds, npcsPerZone } = this.config;
    const index = zoneIds.indexOf(zoneId);
    const options = { npcs: npcsPerZone, neighbours: neighboursInRing(zoneIds, index) };
    const phase = index / zoneIds.length;
    const hosted: HostedZone = await HostedZone.open(zoneId, options, claim, {
      presence: matchMaker.presence,
      counts: this.counts,
      onSaved: (report) => this.saves.next(report),
      onFailed: () => this.scheduleSave(hosted, phase),
      onClosed: (saved) => {
        clearTimeout(this.saveTimers.get(zoneId));
        this.saveTimers.delete(zoneId);
        this.zones.delete(zoneId);
        this.droppedChanges ||= !saved;
      },
    });
    this.zones.set(zoneId, hosted);
    this.scheduleSave(hosted, phase);
    return hosted;
  }

  /** Hands a room its zone. Rooms cannot load zones, so no client can make a second copy of one. */
  async open(zoneId: string): Promise<HostedZone> {
    const hosted = this.zones.get(zoneId);
    if (!hosted) throw new Error(`${zoneId} does not run in this process`);
    return hosted;
  }

  /** `phase` is the zone's place in the period, from 0 to 1. Tied to the clock, saves never drift together. */
  private scheduleSave(hosted: HostedZone, phase: number): void {
    const period = this.config.savePeriodMs;
    const untilTurn = period - ((performance.now() + EARLY_MS + phase * period) % period) + EARLY_MS;
    const saveAndGoOn = async () => {
      await hosted.save();
      if (this.zones.get(hosted.zone.id) === hosted) this.scheduleSave(hosted, phase);
    };
    const wait = hosted.saveError ? Math.min(untilTurn, RETRY_MS) : untilTurn;
    clearTimeout(this.saveTimers.get(hosted.zone.id));
    this.saveTimers.set(hosted.zone.id, setTimeout(saveAndGoOn, wait));
  }
}

function neighboursInRing(zoneIds: string[], index: number): string[] {
  const sides = new Set([zoneIds.at(index - 1), zoneIds[(index + 1) % zoneIds.length]]);
  return [...sides].filter((id): id is string => id !== zoneIds[index]);
}
