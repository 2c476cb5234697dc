import type { Happening, TreeNode } from '../../protocol.js';

type NodeEvent = Extract<Happening, { is: 'event' }>;

/** A lifecycle event, with its number among all that has happened to the agent. */
type Numbered = NodeEvent & { readonly serial: number };

/** One branch has handed over to a sibling. */
export interface Switch {
  /** The outgoing branch's `stopping` or `suspending`. */
  readonly leaving: Numbered;
  /** Its `done` or `suspended`. */
  readonly left: Numbered;
  /** The incoming branch's `initializing` or `resuming`. */
  readonly entering: Numbered;
}

const CHOOSERS = ['selector', 'randomSelector', 'utility', 'ifElse', 'match'];
const LOOPS = ['forever', 'repeat', 'retry'];

/** Picks the switches out of an agent's lifecycle events. */
export class SwitchFinder {
  readonly found: Switch[] = [];
  /** By parent: the child that last began to leave. */
  private readonly exits = new Map<number, { leaving: Numbered; left?: Numbered }>();

  constructor(private readonly nodes: readonly TreeNode[]) {}

  see(event: NodeEvent, serial: number): void {
    const parent = this.nodes[event.node]?.parent ?? -1;
    const parentKind = this.nodes[parent]?.kind ?? '';
    // A chooser that a loop starts again goes on from its last choice; any other starts afresh.
    if (event.state === 'done' && (event.outcome === 'stopped' || !LOOPS.includes(parentKind))) {
      this.exits.delete(event.node);
    }
    if (CHOOSERS.includes(parentKind)) this.seeBranch({ ...event, serial }, parent);
  }

  private seeBranch(event: Numbered, parent: number): void {
    const exit = this.exits.get(parent);
    const isSameBranch = exit?.leaving.node === event.node;
    switch (event.state) {
      case 'stopping':
      case 'suspending':
        if (!isSameBranch || exit.left) this.exits.set(parent, { leaving: event });
        break;
      case 'done':
      case 'suspended':
        this.exits.set(parent, { leaving: isSameBranch ? exit.leaving : event, left: event });
        break;
      case 'initializing':
      case 'resuming':
        if (exit?.left && !isSameBranch) {
          this.found.push({ leaving: exit.leaving, left: exit.left, entering: event });
        }
        this.exits.delete(parent);
    }
  }
}
