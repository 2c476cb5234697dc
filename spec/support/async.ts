import { Observable, Subject, config } from 'rxjs';

/** Lets every settled Promise run its callbacks. */
export const flush = () => new Promise((resolve) => setImmediate(resolve));

/** A Promise that the test settles. */
export function deferred() {
  let resolve!: (value?: unknown) => void;
  let reject!: (error: unknown) => void;
  const promise = new Promise((yes, no) => ([resolve, reject] = [yes, no]));
  return { promise, resolve, reject };
}

/** An Observable that the test feeds, and that counts its subscriptions. */
export function source<T = unknown>() {
  const subject = new Subject<T>();
  const fed = {
    open: 0,
    opened: 0,
    next: (value: T) => subject.next(value),
    error: (error: unknown) => subject.error(error),
    complete: () => subject.complete(),
    $: new Observable<T>((subscriber) => {
      fed.open++;
      fed.opened++;
      subscriber.add(() => fed.open--);
      return subject.subscribe(subscriber);
    }),
  };
  return fed;
}

/** Subscribes, and keeps what arrives. */
export function collect<T>(stream$: Observable<T>) {
  const seen = { values: [] as T[], completed: false, error: undefined as unknown };
  const subscription = stream$.subscribe({
    next: (value) => seen.values.push(value),
    error: (error) => (seen.error = error),
    complete: () => (seen.completed = true),
  });
  return Object.assign(seen, { subscription });
}

/** The errors that RxJS reports as unhandled because of `body`. */
export function unhandledDuring(body: () => void) {
  const errors: unknown[] = [];
  jest.useFakeTimers();
  config.onUnhandledError = (error) => errors.push(error);
  try {
    body();
    jest.runAllTimers();
  } finally {
    config.onUnhandledError = null;
    jest.useRealTimers();
  }
  return errors;
}
