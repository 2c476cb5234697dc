import { toldByHand } from '../../scenarios/guard-listener.js';
import { adapter as guards } from './guard.js';

/** The usual guard, whose inits call the listener. */
export const adapter = toldByHand(guards);
