import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Whole numbers from 0 up to but not including `limit`: the same series in every process. */
export function seededRandom(): (limit: number) => number {
  const generator = xoroshiro128plus(1);
  return (limit) => uniformInt(generator, 0, limit - 1);
}
