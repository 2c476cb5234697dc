/** What one client may cost. A page that walks sends ten messages a second, each of under 100 bytes. */
export const LIMITS = {
  /** The largest WebSocket message or HTTP body. */
  messageBytes: 1024,
  /** Frames a second on one socket, in the long run. */
  framesPerSecond: 60,
  /** Frames at once, as after a stall in the network. */
  frameBurst: 200,
  /** Bytes waiting in this process for a client that does not read them. */
  backlogBytes: 1024 * 1024,
  /** How long a client may take to acknowledge its join. */
  handshakeMs: 5000,
  /** HTTP requests a minute from one address. */
  requestsPerMinute: 1200,
  /** Players in one zone. */
  playersPerZone: 200,
} as const;

/** The reasons for which the server drops a client. */
export const OFFENCES = ['invalid', 'oversized', 'flooding', 'not reading'] as const;

/** One of `OFFENCES`. */
export type Offence = (typeof OFFENCES)[number];
