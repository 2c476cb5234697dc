import { setMeter } from '../../internal.js';
import type { AgentState, Meter } from '../../internal.js';

/** An agent has one meter, which every view that watches it shares. */
type SharedMeter = Meter & { readonly meters: Set<Meter> };

function share(): SharedMeter {
  const meters = new Set<Meter>();
  const tellAll: Meter = (place, ms) => meters.forEach((meter) => meter(place, ms));
  return Object.assign(tellAll, { meters });
}

/** Has an agent's hooks and guards timed. Returns a function that ends that. */
export function addMeter(agent: AgentState, meter: Meter): () => void {
  const shared = (agent.more.meter as SharedMeter | undefined) ?? share();
  shared.meters.add(meter);
  setMeter(agent, shared);
  return () => {
    shared.meters.delete(meter);
    if (shared.meters.size === 0) setMeter(agent, undefined);
  };
}
