import * as v from 'valibot';
import { describe, messageOf } from '../../internal.js';

/** The kinds of stored data, each with the newest version that this release writes and reads. */
const VERSIONS = { snapshot: 1, agent: 1, recording: 1 } as const;

type Kind = keyof typeof VERSIONS;

/** What all stored data begins with. The rest is plain JSON data, to be stored whole. */
export interface Envelope<K extends Kind> {
  readonly format: `rx-behavior-tree/${K}`;
  readonly version: number;
}

const READERS: Record<string, string> = {
  'rx-behavior-tree/snapshot': 'restore',
  'rx-behavior-tree/agent': 'restoreAgent',
  'rx-behavior-tree/recording': 'replay',
};

/** Puts the format and its version in front of some data. */
export function seal<K extends Kind>(kind: K, body: object): Envelope<K> {
  return { format: `rx-behavior-tree/${kind}`, version: VERSIONS[kind], ...body };
}

/** The error for data that has the right format and version, but cannot be what was written. */
export class DamagedData extends Error {
  constructor(cause: string, options?: { cause?: unknown }) {
    super(`The data is damaged or incomplete: ${cause}`, options);
  }
}

/** An entry of one of the data's own tables. */
export function entry<T>(table: readonly T[], index: number, what: string): T {
  if (!(index in table)) throw new DamagedData(`it refers to ${what} ${index}, but has ${table.length}.`);
  return table[index]!;
}

/** Checks stored data, given as it was written or as JSON text, and refuses it with the cause. */
export function unseal<Schema extends v.GenericSchema>(
  kind: Kind,
  given: unknown,
  schema: Schema,
): v.InferOutput<Schema> {
  const data = typeof given === 'string' ? parse(given) : given;
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) {
    const what = ArrayBuffer.isView(data) ? 'bytes. Decode them as UTF-8 first' : describe(data);
    throw new Error(`This is no rx-behavior-tree ${kind}, nor its JSON text: it is ${what}.`);
  }
  const { format, version } = data as { format?: unknown; version?: unknown };
  if (format !== `rx-behavior-tree/${kind}`) {
    const mend =
      typeof format === 'string' && Object.hasOwn(READERS, format)
        ? ` Open it with ${READERS[format]}().`
        : '';
    throw new Error(`This is no rx-behavior-tree ${kind}: its "format" is ${describe(format)}.${mend}`);
  }
  if (!Number.isInteger(version) || (version as number) < 1)
    throw new DamagedData(`its "version" is ${describe(version)}.`);
  if ((version as number) > VERSIONS[kind]) {
    throw new Error(
      `This ${kind} has version ${version}, which is newer than this release can read (${VERSIONS[kind]}). Upgrade rx-behavior-tree.`,
    );
  }
  const { issues, output } = v.safeParse(schema, data, { abortEarly: true });
  if (issues) throw new DamagedData(`at ${v.getDotPath(issues[0])}: ${issues[0].message}.`);
  return output;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch (cause) {
    throw new DamagedData(`it is not JSON (${messageOf(cause)}).`, { cause });
  }
}
