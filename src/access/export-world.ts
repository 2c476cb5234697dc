import type { Store } from '../blackboard/store.js';
import type { WorldEngine } from '../world/agent.js';
import type { BoardRecord, ClockRecord } from './records.js';
import { exportSensors } from './sensors.js';
import type { TableWriter } from './table-writer.js';

const orNull = (time: number): number | null => (time < Infinity ? time : null);

/** A world's clock and counters. */
export function exportClock(engine: WorldEngine): ClockRecord {
  const { realTime, now } = engine;
  return {
    time: now,
    ...(realTime && { date: now + realTime.epoch }),
    seed: engine.seed,
    stopTimeout: orNull(engine.stopTimeout),
    nextFrame: orNull(realTime?.nextFrame ?? Infinity),
    made: { timers: engine.clock.timers.made, stores: engine.serials, ids: engine.agents.idsMade },
  };
}

/** A shared board as data. */
export function exportBoard(store: Store & { readonly name: string }, tables: TableWriter): BoardRecord {
  const sensors = exportSensors(store, tables.values);
  return {
    name: store.name,
    serial: store.serial,
    cells: store.keys.map((key) => tables.cells.indexOf(store.promote(key))),
    ...(sensors.length > 0 && { sensors }),
  };
}
