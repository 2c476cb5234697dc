import { listenerWorkload } from '../scenarios/guard-listener.js';

/** The other nodes should pay nothing. */
export const workload = listenerWorkload('dense, with a listener on one node of every guard', { branch: 1 });
