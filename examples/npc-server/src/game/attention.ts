import type { Npc } from './npc.js';

/** The `evaluation` of an NPC that no player sees. It spreads the change of shift over this time. */
export const FAR_PERIOD = 10_000;

/** Puts an NPC on events for as long as any player sees it. */
export class Attention {
  private readonly audiences = new Map<Npc, number>();

  gain(npc: Npc): void {
    this.audiences.set(npc, (this.audiences.get(npc) ?? 0) + 1);
    npc.evaluation = 'events';
  }

  lose(npc: Npc): void {
    const left = this.audiences.get(npc)! - 1;
    if (left > 0) return void this.audiences.set(npc, left);
    this.audiences.delete(npc);
    leaveAlone(npc);
  }
}

/** Makes an NPC one that no player sees or is near. */
export function leaveAlone(npc: Npc): void {
  npc.blackboard.set('newcomer', '');
  npc.evaluation = FAR_PERIOD;
  npc.wake();
}
