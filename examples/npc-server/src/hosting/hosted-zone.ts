import type { Presence } from '@colyseus/core';
import { setTimeout as delay } from 'node:timers/promises';
import { Zone, type ZoneOptions } from '../game/index.js';
import { Border } from './border.js';
import { causeOf } from './cause.js';
import { decodeSave, encodeSave, type Travel } from './save-format.js';
import { NotOwner, type Claim } from './store.js';

const LAST_SAVE_ATTEMPTS = 5;
const LAST_SAVE_PAUSE_MS = 1000;

/** One stored save. */
export interface SaveReport {
  zoneId: string;
  /** How long taking it held up the event loop. */
  blockedMs: number;
  /** How long it took until it was stored. */
  totalMs: number;
  bytes: number;
}

/** Totals since the process started. */
export interface Counts {
  saves: number;
  saveFailures: number;
  departures: number;
  arrivals: number;
  /** Zones that another process took, believing this one dead. */
  zonesLost: number;
}

/** What a zone needs of its process. */
export interface Surroundings {
  presence: Presence;
  counts: Counts;
  onSaved(report: SaveReport): void;
  onFailed(): void;
  onClosed(saved: boolean): void;
}

/** A running zone, with its save and its travellers. */
export class HostedZone {
  /** When the zone was last saved or loaded, as `Date.now()`. */
  savedAt = Date.now();
  /** Why the last save failed, until one succeeds. */
  saveError: string | undefined;
  /** Another process has the zone: this copy can no longer be saved. */
  lost = false;

  private readonly border: Border;
  private saving: Promise<void> | undefined;
  private closing: Promise<void> | undefined;

  private constructor(
    readonly zone: Zone,
    travel: Travel | undefined,
    private readonly claim: Claim,
    private readonly surroundings: Surroundings,
  ) {
    this.border = new Border(zone, surroundings.presence, surroundings.counts, travel);
  }

  /** Loads the zone, or creates it if it has no save. Rejects, and writes nothing, if the save is unreadable. */
  static async open(id: string, options: ZoneOptions, claim: Claim, surroundings: Surroundings) {
    let hosted: HostedZone;
    try {
      const text = await claim.read();
      const save = text === undefined ? undefined : decodeSave(id, text);
      const zone = save ? Zone.restore(id, save.zone, options) : Zone.create(id, options);
      hosted = new HostedZone(zone, save?.travel, claim, surroundings);
    } catch (cause) {
      await claim.release();
      throw new Error(`${claim.place} cannot be read, and is left as it is: ${causeOf(cause)}`, { cause });
    }
    await hosted.border.open();
    return hosted;
  }

  /** How many NPCs have left and wait for a receipt, and how many came and could not be admitted. */
  get travellers(): { outbound: number; refused: number } {
    const { outbox, refused } = this.border.travel;
    return { outbound: outbox.length, refused: refused.length };
  }

  /** Saves now, unless a save is under way. Never rejects: a failure is reported, and left in `saveError`. */
  save(): Promise<void> {
    if (this.closing) return this.closing;
    return (this.saving ??= this.store().finally(() => (this.saving = undefined)));
  }

  /** Saves for the last time, stops the zone, and frees it for another process. Never rejects. */
  close(): Promise<void> {
    return (this.closing ??= this.finish());
  }

  private async finish(): Promise<void> {
    await this.saving;
    await this.store();
    for (let attempt = 1; this.saveError && !this.lost && attempt < LAST_SAVE_ATTEMPTS; attempt++) {
      await delay(LAST_SAVE_PAUSE_MS);
      await this.store();
    }
    this.border.close();
    this.zone.close();
    // If this fails, the zone is taken up as a dead process's would be.
    await this.claim.release().catch(() => {});
    this.surroundings.onClosed(this.lost || !this.saveError);
  }

  private async store(): Promise<void> {
    if (this.lost) return;
    const { counts, onSaved, onFailed } = this.surroundings;
    const zoneId = this.zone.id;
    try {
      const start = performance.now();
      const data = Buffer.from(encodeSave({ zoneId, zone: this.zone.save(), travel: this.border.travel }));
      const announce = this.border.checkpoint();
      const blockedMs = performance.now() - start;
      await this.claim.write(data);
      announce();
      if (this.saveError) console.log(`${zoneId} is saved again`);
      this.saveError = undefined;
      this.savedAt = Date.now();
      counts.saves++;
      onSaved({ zoneId, blockedMs, totalMs: performance.now() - start, bytes: data.length });
    } catch (error) {
      const cause = causeOf(error);
      if (cause !== this.saveError) console.error(`${zoneId} could not be saved: ${cause}`);
      this.saveError = cause;
      this.lost = error instanceof NotOwner;
      counts[this.lost ? 'zonesLost' : 'saveFailures']++;
      onFailed();
    }
  }
}
