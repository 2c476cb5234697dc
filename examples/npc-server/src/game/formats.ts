import * as v from 'valibot';
import { HeldReply } from './held-replies.js';

/** What `Zone.save` returns. The library checks `world`. */
export const SavedZone = v.object({
  version: v.literal(1),
  zoneId: v.string(),
  world: v.unknown(),
  replies: v.array(HeldReply),
});

/** An NPC between zones. `leftAt` is by the clock of the zone that it left. */
export const Traveller = v.object({
  version: v.literal(1),
  npcId: v.string(),
  leftAt: v.number(),
  agent: v.unknown(),
});

/** The data in its checked form, or an error that says what is wrong with it. */
export function read<Schema extends v.GenericSchema>(
  what: string,
  schema: Schema,
  data: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, data);
  if (result.success) return result.output;
  throw new Error(`Cannot read ${what}: ${v.summarize(result.issues)}`);
}
