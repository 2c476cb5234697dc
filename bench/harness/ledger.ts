/**
 * What the agents did, as a checksum of who started and stopped which branch in which frame.
 * It is a sum, so engines may serve the agents of one frame in any order.
 */
export class Ledger {
  frame = 0;
  starts = 0;
  ticks = 0;
  checksum = 0;

  start(agent: number, branch: number): void {
    this.starts++;
    this.add(agent, branch + 1);
  }

  stop(agent: number, branch: number): void {
    this.add(agent, -branch - 1);
  }

  /** One call of an action's per-frame work. */
  tick(): void {
    this.ticks++;
  }

  /** How this differs from the right decisions, if it does. */
  disagreementWith(expected: Ledger): string | undefined {
    if (this.checksum === expected.checksum && this.starts === expected.starts) return undefined;
    const describe = ({ starts, checksum }: Ledger) => `${starts} starts with checksum ${checksum >>> 0}`;
    return `${describe(this)} in ${this.frame} frames, where ${describe(expected)} are right`;
  }

  private add(agent: number, event: number): void {
    const mixed = Math.imul(
      Math.imul(agent, 0x9e3779b1) ^ Math.imul(this.frame, 0x85ebca6b) ^ event,
      0xc2b2ae35,
    );
    // The shift makes the sum non-linear, so that two mistakes do not cancel out.
    this.checksum = (this.checksum + (mixed ^ (mixed >>> 15))) | 0;
  }
}
