import { defer, map } from 'rxjs';
import type { Observable } from 'rxjs';
import { checkOptions, checkTime } from '../support/checks.js';

/**
 * Turns `animationFrames()` into the deltas that `world.drive` takes. After a stall, such as a hidden
 * tab, one delta is at most `max` (default 100), so the world does not leap ahead.
 */
export function deltas(
  options: { max?: number } = {},
): (frames$: Observable<{ elapsed: number }>) => Observable<number> {
  checkOptions('deltas', options, ['max']);
  const { max = 100 } = options;
  checkTime('deltas: max', max);
  return (frames$) =>
    defer(() => {
      let previous = 0;
      return frames$.pipe(
        map(({ elapsed }) => {
          const delta = Math.min(Math.max(elapsed - previous, 0), max);
          previous = elapsed;
          return delta;
        }),
      );
    });
}
