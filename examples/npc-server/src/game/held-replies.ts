import * as v from 'valibot';

const MAX_HELD = 5000;
const MAX_AGE = 600_000;

/** A reply whose player was away, as it is saved. */
export const HeldReply = v.object({
  playerId: v.string(),
  time: v.number(),
  message: v.object({ type: v.literal('reply'), npcId: v.string(), requestId: v.number(), text: v.string() }),
});

type Held = v.InferOutput<typeof HeldReply>;

/** Keeps replies for players who are away, as all are after a restart. The oldest go first. */
export class HeldReplies {
  constructor(private held: Held[]) {}

  add(reply: Held): void {
    if (this.held.push(reply) > MAX_HELD) this.held.shift();
  }

  /** Those that are still worth delivering. */
  current(now: number): Held[] {
    return this.held.filter(({ time }) => now - time <= MAX_AGE);
  }

  take(playerId: string, now: number): Held['message'][] {
    const current = this.current(now);
    this.held = current.filter((reply) => reply.playerId !== playerId);
    return current.filter((reply) => reply.playerId === playerId).map(({ message }) => message);
  }
}
