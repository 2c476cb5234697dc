import type { Failed } from '../../api/nodes.js';
import { refuse } from '../../support/checks.js';
import { Failure } from '../../support/values.js';

/** What a hook returns to fail with a reason. It is no error, and the text is the `message` of each `done` that it decides. */
export function fail(message: string): Failed {
  if (typeof message !== 'string') refuse('The argument of fail', 'some text', message);
  return new Failure(message) as unknown as Failed;
}
