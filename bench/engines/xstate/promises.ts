import { fromPromise } from 'xstate';
import { errandAdapter } from './errands.js';

/** Each task is a promise actor. */
export const adapter = errandAdapter<Promise<void>>((task) => fromPromise(task));
