import * as bt from 'rx-behavior-tree';
import { NEVER, map, timer } from 'rxjs';

type Script = { [P in bt.Phase]?: bt.Hook<any, any, any> } & {
  memory?: () => unknown;
  stopTimeout?: number;
};

/** Work that finishes at once. */
export const instant = () => {};

/** Work that never finishes. */
export const endless = () => NEVER;

/** Work that finishes with `result` after `ms` of world time. */
export const takes =
  (ms: number, result: unknown = bt.SUCCESS) =>
  (ctx) =>
    timer(ms, ctx.scheduler).pipe(map(() => result));

/** Work that asks for `count` more frames, then succeeds. */
export function takesFrames(count: number) {
  let calls = 0;
  return () => (++calls % (count + 1) ? bt.RUNNING : bt.SUCCESS);
}

/** A hook or a guard that throws `error`. */
export const throws = (error: unknown) => (): never => {
  throw error;
};

/** An action that logs its hook calls to the stage. Unscripted, it runs until it is stopped. */
export function leaf(name: string, { memory, stopTimeout, ...script }: Script = {}) {
  const hooks = Object.entries({ init: instant, run: endless, stop: instant, ...script }).map(
    ([phase, hook]) => [
      phase,
      (ctx) => {
        ctx.self.calls.push(`${name}.${phase}`);
        return hook(ctx);
      },
    ],
  );
  return bt.action<any, any, any>({ name, memory, stopTimeout, ...Object.fromEntries(hooks) });
}

/** A leaf that succeeds, at once or after `ms`. */
export const succeeds = (name: string, ms = 0) => leaf(name, { run: ms ? takes(ms) : () => true });

/** A leaf that fails, at once or after `ms`. */
export const fails = (name: string, ms = 0) => leaf(name, { run: ms ? takes(ms, bt.FAILURE) : () => false });

/** A leaf with `suspend` and `resume` hooks of its own. */
export const pausable = (name: string, script: Script = {}) =>
  leaf(name, { suspend: instant, resume: instant, ...script });

/** A guard that reads one key. */
export const key = (name: string) => (bb) => bb[name];

/** `child`, for as long as the key is truthy. */
export const on = (name: string, child, options?: bt.GuardOptions) =>
  bt.when<any, any>(key(name), child, options);
