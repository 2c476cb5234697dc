import type {
  AnyNode,
  Child,
  Duration,
  Hook,
  KeysOf,
  Node,
  NodeOptions,
  Parent,
  SelfOf,
} from '../../api/nodes.js';
import { checkNode, builtIn } from '../../tree/definition.js';
import type { BuiltInScope } from '../../tree/spec.js';
import { checkDuration, checkNamed, nameAndTags } from '../arguments.js';
import { action } from '../leaves/action.js';

const WORK = 0;
const CHILD = 1;

/**
 * Starts `work` just before its child, then `every` so many ms (0: each frame) for as long as the child is
 * active, and ends as the child does. A turn is skipped while the work of the last one goes on, and the work's
 * outcome is ignored. It has no entry guards, since the work may be what makes the child ready.
 */
export function service<
  B,
  S = unknown,
  C extends AnyNode = never,
  W extends AnyNode = never,
  G = B & KeysOf<C>,
  GS = S & SelfOf<C>,
>(
  every: Duration<G, GS>,
  work: Hook<G, GS> | Child<B, S, W>,
  child: Child<B, S, C>,
  options: NodeOptions = {},
): Parent<B, S, C | W | Node<G, GS, never>> {
  const label = checkNamed('service', options);
  checkDuration(`${label}: the period`, every);
  const serve = (n: BuiltInScope<G, GS, undefined>) => {
    n.wake(n.duration(every) || 'frame');
    if (n.active !== WORK) n.run(WORK);
  };
  return builtIn<G, GS>({
    kind: 'service',
    params: [every],
    ...nameAndTags(options),
    children: [
      typeof work === 'function' ? action(work as Hook<G, GS>) : checkNode(`${label}: the work`, work),
      checkNode(`${label}: the child`, child),
    ],
    start(n) {
      serve(n);
      n.run(CHILD);
    },
    onOutcome: (_, index, result) => (index === CHILD ? result : undefined),
    onWake: serve,
  }) as Node<unknown, unknown, never>;
}
