import { listenerWorkload } from '../scenarios/guard-listener.js';

/** The other agents should pay nothing. */
export const workload = listenerWorkload('dense, with a listener on one guard', { agent: 0 });
