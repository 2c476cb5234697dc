import { subscribedByHand } from '../../scenarios/guard-sensors.js';
import { adapter as guards } from './guard.js';

/** A subscriber for each sensor writes the value and steps the guard. */
export const adapter = subscribedByHand(guards);
