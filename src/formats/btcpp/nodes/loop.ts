import { defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Result } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { forecast, readinessOf, SKIP_FLAG, SKIPPED, weigh } from './status.js';
import type { Call, Part, Setting, Status } from './status.js';

/** When a loop goes round again. */
interface Rounds {
  readonly after: Result;
  /** -1 is for ever. */
  readonly limit: Setting<number>;
  /** A skipped child does not end the loop. */
  readonly outlastsSkips?: boolean;
}

/** Restarts its child after one result. An endless loop sleeps while the child's guards foretell that result. */
export function loop(name: string | undefined, { after, limit, outlastsSkips }: Rounds, child: Part): Part {
  const canSkip = child.canSkip === true && !outlastsSkips;
  const goesOn = (status?: Status) => status === after || (status === SKIPPED && outlastsSkips);
  const isSpent = (rounds: number, bb: Values) => limit(bb) !== -1 && rounds >= limit(bb);
  const isEndless = (n: Call<number>) =>
    limit.constant === undefined ? n.effect(({ values }) => limit(values) === -1) : limit.constant === -1;
  const round = (n: Call<number>, mayYield: boolean) => {
    if (n.active >= 0 || n.isWaking) return;
    if (isEndless(n)) {
      if (goesOn(forecast(n, 0)) || (mayYield && n.yields())) return;
    } else if (n.effect(({ memory, values }) => isSpent(memory, values))) return n.finish(after);
    n.run(0);
  };
  const node = defineNode<Values, unknown, number>({
    kind: after === SUCCESS ? 'repeat' : 'retry',
    name,
    pure: true,
    children: [child.node],
    kept: SKIP_FLAG,
    chooses: true,
    loops: true,
    finite: limit.constant !== -1 || canSkip,
    memory: () => 0,
    ready(n) {
      if (limit.constant === undefined) return true;
      if (isSpent(0, {})) return after !== FAILURE && SUCCESS;
      const status = forecast(n, 0);
      return readinessOf(limit.constant === -1 && goesOn(status) ? undefined : status);
    },
    start: (n) => round(n, false),
    onOutcome: (n, _, result) =>
      weigh(n, child, result, (outside, status) =>
        !goesOn(status) || isSpent(++outside.memory, outside.values) ? status : undefined,
      ),
    onChild: (n) => round(n, true),
    onChange: (n) => round(n, true),
    onWake: (n) => round(n, false),
  });
  return { node, canSkip };
}
