import { listenerWorkload } from '../scenarios/guard-listener.js';

/** The cost of making every event. */
export const workload = listenerWorkload('dense, with a listener on the whole world', {});
