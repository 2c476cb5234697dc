import type * as v from 'valibot';
import { DamagedData, describe, messageOf } from '../../internal.js';
import { MIGRATIONS } from '../migrations/index.js';
import { check } from './schema.js';

/** The kinds of stored data, each with the newest version that this release writes and reads. */
const VERSIONS = { snapshot: 2, agent: 2, recording: 2 } as const;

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

/** Checks stored data, given as it was written or as JSON text, and brings it up to date or refuses it with the cause. */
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
    const hint =
      typeof format === 'string' && Object.hasOwn(READERS, format)
        ? ` Open it with ${READERS[format]}().`
        : '';
    throw new Error(`This is no rx-behavior-tree ${kind}: its "format" is ${describe(format)}.${hint}`);
  }
  if (!Number.isInteger(version) || (version as number) < 1)
    throw new DamagedData(`its "version" is ${describe(version)}.`);
  if ((version as number) > VERSIONS[kind]) {
    throw new Error(
      `This ${kind} has version ${version}, which is newer than this release can read (${VERSIONS[kind]}). Upgrade rx-behavior-tree.`,
    );
  }
  const steps = MIGRATIONS[kind].slice((version as number) - 1);
  return check(
    schema,
    steps.reduce((older: object, migrate) => migrate(older), data),
  );
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch (cause) {
    throw new DamagedData(`it is not JSON (${messageOf(cause)}).`, { cause });
  }
}
