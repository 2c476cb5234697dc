import { action, condition, FAILURE, selector, sequence, SUCCESS, wait } from '../../../index.js';
import { builtIn, checkNode } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { isScriptTrue, coerceToTypeOf } from '../../expressions/index.js';
import { MILLISECONDS } from '../literals.js';
import type { Effect } from '../nodes/effects.js';
import type { Part } from '../nodes/part.js';
import { keyGuard } from '../nodes/spec.js';
import type { Usage } from '../usage.js';
import { leaf } from './built-in.js';
import type { BuiltIns } from './built-in.js';
import { ifUpdated } from './decorators.js';

function check(name: string, test: (bb: Values) => unknown): Part {
  return { node: condition(keyGuard(test), { name }), isInstant: true };
}

const succeed = (name: string): Part => ({ node: sequence([], { name }), isInstant: true });

function instant(use: Usage, work: (...blackboard: Parameters<Effect>) => boolean | void): Part {
  const node = action<Values>(({ blackboard }) => work(blackboard), { name: use.name ?? use.id });
  return { node, isInstant: true };
}

/** The built-in actions and conditions. */
export const LEAVES: BuiltIns = {
  // An empty sequence succeeds, and an empty selector fails.
  AlwaysSuccess: leaf([], (use) => succeed(use.name ?? use.id)),
  AlwaysFailure: leaf([], (use) => ({ node: selector([], { name: use.name ?? use.id }), isInstant: true })),

  Script: leaf(['code'], (use) => instant(use, use.effect('code') ?? use.missing('code')!)),

  ScriptCondition: leaf(['code'], (use) => {
    const script = use.script('code') ?? use.missing('code');
    if (!script?.assigns)
      return check(use.name ?? use.id, script?.isBoolean ? script.evaluate : use.test('code')!);
    return instant(use, (blackboard) => isScriptTrue(script.evaluate(blackboard.values, blackboard)));
  }),

  SetBlackboard: leaf(['value', 'output_key'], (use) => {
    const value = use.required('value');
    const target = use.target('output_key');
    const blank = 'SetBlackboard has a blank "output_key", so it fails.';
    if (target === undefined) {
      use.required('output_key');
      use.context.build.warn(use.element, blank);
    }
    return instant(use, (blackboard) => {
      if (target === undefined) throw new Error(blank);
      const found = value.get({ blackboard });
      if (found === undefined && use.context.version === 4) return false;
      const key = target(blackboard);
      blackboard.set(key, coerceToTypeOf(found, blackboard.get(key)));
    });
  }),

  UnsetBlackboard: leaf(['key'], (use) => {
    const target = use.target('key') ?? use.missing('key')!;
    const { board } = use.context;
    return instant(use, (blackboard) => {
      const key = target(blackboard);
      if (board.owns(key)) blackboard.set(key, undefined);
    });
  }),

  Sleep: leaf(['msec'], (use) => {
    const time = use.setting('msec', MILLISECONDS);
    const node = wait<Values>(time.constant ?? time, { name: use.name });
    if (time.constant) return { node };
    // A Sleep of 0 ends at once, whereas `wait(0)` ends when timers next fire.
    const { spec } = checkNode('Sleep', node);
    return {
      node: builtIn({
        ...spec,
        start: (n) => (time(n.values as Values) === 0 ? n.finish(SUCCESS) : spec.start!(n)),
      }),
    };
  }),

  WasEntryUpdated: leaf(['entry'], (use) => ifUpdated(use, FAILURE, succeed('updated'))),
};
