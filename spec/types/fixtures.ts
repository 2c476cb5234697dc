// The files in this folder are never run: `npm run typecheck` is their test. Each `@ts-expect-error` marks
// a mistake that the compiler must refuse.
import * as bt from 'rx-behavior-tree';

/** Compiles only when its argument has exactly the given type, so `any` does not pass. */
export declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Same<Actual, Expected> extends true ? [] : [never]
) => true;
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

export interface Walker {
  walk(): void;
}
export interface Talker {
  say(): void;
}

export const defaults = { health: 1, x: 2 };
export type Keys = typeof defaults;

export const low = (bb: { health: number }) => bb.health < 3;
export const idle = bt.wait(100);
export const flee = bt.when<{ health: number }, unknown>((bb) => bb.health < 3, idle);
export const far = bt.condition((bb: { x: number }) => bb.x > 1);
export const walk = bt.action<unknown, Walker>((ctx) => ctx.self.walk());
export const say = bt.action<unknown, Talker>((ctx) => ctx.self.say());
