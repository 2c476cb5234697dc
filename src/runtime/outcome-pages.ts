/** Each node's last outcome takes two bits. */
const NODES_PER_BYTE = 4;
const AGENTS_PER_PAGE = 16;
/** The most that V8 keeps on its own heap. */
const MIN_PAGE = 64;
const MAX_SHARED_PAGE = 4096;

/**
 * Hands out room for the last outcome of every node of an agent. A typed array has an overhead of 200 bytes, so
 * a few agents share each. It is collected with the last of them.
 */
export class OutcomePages {
  page = new Uint8Array(0);
  private used = 0;

  /** Returns where the room begins in `page`, counted in nodes. */
  allocate(nodeCount: number): number {
    const bytes = Math.ceil(nodeCount / NODES_PER_BYTE);
    if (this.used + bytes > this.page.length) {
      this.page = new Uint8Array(
        Math.max(Math.min(bytes * AGENTS_PER_PAGE, MAX_SHARED_PAGE), bytes, MIN_PAGE),
      );
      this.used = 0;
    }
    this.used += bytes;
    return (this.used - bytes) * NODES_PER_BYTE;
  }
}

/** The number from 0 to 3 at a position in a page. */
export const readOutcome = (page: Uint8Array, position: number): number =>
  (page[position >> 2]! >> ((position & 3) << 1)) & 3;

export function writeOutcome(page: Uint8Array, position: number, outcome: number): void {
  const shift = (position & 3) << 1;
  page[position >> 2] = (page[position >> 2]! & ~(3 << shift)) | (outcome << shift);
}
