/** Where saves are kept, and who may write each. */
export interface Store {
  /** The process that holds each held zone, alive or not. */
  owners(): Promise<Map<string, string>>;
  /** Takes a zone that is free, or still held by `from`, and shuts out every earlier claim. */
  claim(zoneId: string, from?: string): Promise<Claim>;
  close(): Promise<void>;
}

/** The right to write one zone's save. */
export interface Claim {
  /** Where the save is, for messages. */
  readonly place: string;
  /** Undefined only if the zone has never been saved. */
  read(): Promise<string | undefined>;
  /** Replaces the save, wholly or not at all. Rejects with `NotOwner` once the claim is superseded. */
  write(bytes: Buffer): Promise<void>;
  release(): Promise<void>;
}

/** Another process holds the zone. */
export class NotOwner extends Error {
  constructor(zoneId: string) {
    super(`another process holds ${zoneId}`);
  }
}
