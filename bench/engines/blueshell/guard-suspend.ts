import { suspendedByHand } from '../../scenarios/guard-suspend.js';
import { adapter as guards } from './guard.js';

/** The usual guard, with the suspension kept by hand. */
export const adapter = suspendedByHand(guards);
