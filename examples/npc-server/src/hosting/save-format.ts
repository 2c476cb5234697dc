import * as v from 'valibot';

const FORMAT = 'npc-server/zone';
const VERSION = 1;

const Serial = v.pipe(v.number(), v.safeInteger());
const Ticket = v.object({ serial: Serial, to: v.string(), npcId: v.string(), traveller: v.unknown() });

const Travel = v.object({
  /** The last serial number given out. */
  serial: Serial,
  /** Travellers who have left, until their target has saved them. Oldest first. */
  outbox: v.array(Ticket),
  /** The last serial number taken in from each source. */
  received: v.record(v.string(), Serial),
  /** Travellers taken in whom the game would not admit. */
  refused: v.array(Ticket),
});

const Header = v.object({ format: v.literal(FORMAT), version: v.literal(VERSION) });
const Save = v.object({ zoneId: v.string(), travel: Travel, zone: v.unknown() });

/** One NPC on its way between zones. */
export type Ticket = v.InferOutput<typeof Ticket>;
/** A zone's record of who has left and who has come. */
export type Travel = v.InferOutput<typeof Travel>;
/** The game's data and the travel record, which must be saved as one. */
export type Save = v.InferOutput<typeof Save>;

/** The text to store. */
export function encodeSave(save: Save): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, ...save });
}

/** Throws with the cause unless the text is a whole save of that zone, in a known version. */
export function decodeSave(zoneId: string, text: string): Save {
  // An editor may have left a byte order mark, which `trim` removes.
  const data: unknown = JSON.parse(text.trim());
  check(Header, data);
  const save = check(Save, data);
  if (save.zoneId !== zoneId) throw new Error(`it is a save of ${save.zoneId}`);
  return save;
}

function check<Schema extends v.GenericSchema>(schema: Schema, data: unknown): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, data, { abortEarly: true });
  if (!success) throw new Error(`${v.getDotPath(issues[0]) ?? 'the data'}: ${issues[0].message}`);
  return output;
}
