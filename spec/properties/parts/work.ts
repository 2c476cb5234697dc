import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { NEVER, map, of, timer } from 'rxjs';
import type { Probe } from '../probe.js';
import type { Board, Command } from '../scenario.js';
import { fields, ms, oneIn, writes } from './values.js';

/** What one hook does. With nothing set it succeeds at once. */
export interface WorkSpec {
  as?: 'frames' | 'timer' | 'sync stream' | 'promise' | 'thenable';
  /** How long it takes. Frame work takes one frame for each 20 ms begun. */
  ms?: number;
  ends?: 'failure' | 'error' | 'never';
  /** Written by the first call. */
  writes?: Partial<Board>;
  /** Written by a Promise as it ends. */
  writesLast?: Partial<Board>;
  /** Called on the agent by the first call. */
  calls?: Command;
}

/** All of a leaf's progress. It lives in `ctx.memory`, so a saved agent carries it along. */
export interface Progress {
  /** The frame work that is under way. */
  phase: bt.Phase | null;
  frames: number;
  /** When the timer or promise that is under way ends. */
  due: number;
  /** The work that began last. */
  begun?: bt.Phase;
}

type Context = bt.Context<Board, unknown, Progress>;

/** Mostly slow work that succeeds. */
export const work = fields<WorkSpec>({
  as: fc.constantFrom(
    ...([undefined, undefined, 'frames', 'frames', 'timer', 'timer'] as const),
    ...(['sync stream', 'promise', 'thenable'] as const),
  ),
  ms,
  ends: oneIn(4, fc.constantFrom('failure', 'failure', 'error', 'never')),
  writes: oneIn(7, writes),
  writesLast: oneIn(2, writes),
  calls: oneIn(40, fc.constantFrom('stop', 'suspend', 'destroy')),
});

/** The hook that a description stands for. */
export function buildHook(
  spec: WorkSpec,
  node: string,
  phase: bt.Phase,
  probe: Probe,
): bt.Hook<Board, unknown, Progress> {
  const { ms = 10, ends } = spec;

  function result(cancelled = false) {
    if (ends === 'failure') return bt.FAILURE;
    if (ends === 'error') {
      const error = probe.error();
      if (!cancelled) probe.record({ type: 'threw', node, message: error.message });
      throw error;
    }
    if (!cancelled) probe.record({ type: 'succeeded', node, phase });
    return bt.SUCCESS;
  }

  function frame({ memory }: Context): bt.Work {
    if (ends === 'never' || memory.frames++ < ms / 20) return bt.RUNNING;
    memory.phase = null;
    return result();
  }

  function promise({ signal, memory, blackboard }: Context): Promise<unknown> {
    const held = { node, use: phase, promise: true };
    if (!signal.aborted) probe.held.add(held);
    signal.addEventListener('abort', () => probe.held.delete(held));
    return new Promise<void>((resolve) => {
      if (ends !== 'never') probe.settleAt(memory.due + probe.shift, resolve);
    }).then(() => {
      probe.held.delete(held);
      if (signal.aborted) blackboard.set('item', held);
      if (blackboard.get('item') === held) probe.record({ type: 'wrote late', node, phase });
      if (spec.writesLast && phase !== 'stop' && phase !== 'suspend') blackboard.patch(spec.writesLast);
      return result(signal.aborted);
    });
  }

  function stream({ scheduler, now, memory }: Context): bt.Work {
    const delay = spec.as === 'timer' ? timer(Math.max(0, memory.due + probe.shift - now), scheduler) : of(0);
    const source = ends === 'never' ? NEVER : delay.pipe(map(() => result()));
    return probe.counted({ node, use: phase }, source);
  }

  function begin(ctx: Context): void {
    probe.record({ type: 'began', node, phase });
    Object.assign(ctx.memory, { phase: spec.as === 'frames' ? phase : null, frames: 0 });
    ctx.memory.due = probe.dueAt(ctx.now - probe.shift + ms);
    ctx.memory.begun = phase;
    if (spec.writes) ctx.blackboard.patch(spec.writes);
    if (spec.calls) probe.command(spec.calls, ctx.agentId);
  }

  return (ctx) => {
    if (ctx.memory.phase === phase) {
      probe.record({ type: 'continued', node, phase });
      return frame(ctx);
    }
    // A restore calls work in flight again.
    const goesOn = probe.isRestoring && ctx.resumed && ctx.memory.begun === phase;
    if (!goesOn) begin(ctx);
    else if (spec.as === 'frames') ctx.memory.phase = phase;
    switch (spec.as) {
      case 'frames':
        return frame(ctx);
      case 'promise':
        return promise(ctx);
      case 'thenable': {
        const inner = promise(ctx);
        return { then: inner.then.bind(inner) };
      }
      default:
        return spec.as || ends === 'never' ? stream(ctx) : result();
    }
  };
}
