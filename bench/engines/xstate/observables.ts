import type { Observable } from 'rxjs';
import { fromObservable } from 'xstate';
import { errandAdapter } from './errands.js';

/** Each task is an observable actor. */
export const adapter = errandAdapter<Observable<never>>((task) => fromObservable(task));
