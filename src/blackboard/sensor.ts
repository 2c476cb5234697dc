import type { Observable, Subscription } from 'rxjs';
import { checkOptions, checkTime, refuse } from '../support/checks.js';
import { isStream, Sink } from '../support/streams.js';
import type { Key } from './keys.js';
import type { Store } from './store.js';
import type { SensorOptions } from './types.js';

/** Feeds an Observable into a key, and the fallback when it goes silent, fails, ends or is disconnected. */
export function connect(
  store: Store,
  key: Key,
  source: Observable<unknown>,
  options: Partial<SensorOptions<unknown>>,
): Subscription {
  const label = `sensor for key "${key.name}"`;
  if (!isStream(source)) refuse(`The ${label}`, 'an Observable', source);
  checkOptions(`The ${label}`, options, ['staleAfter', 'fallback']);
  const { staleAfter = Infinity, fallback } = options;
  const hasFallback = 'fallback' in options;
  checkTime(`The ${label}: staleAfter`, staleAfter);
  if (staleAfter < Infinity && !hasFallback)
    throw new TypeError(`The ${label} has staleAfter, so it needs a fallback.`);

  const { gate } = store;
  const report = (error: unknown) => store.reportError(error, `the ${label}`);
  const fallBack = () => {
    if (hasFallback && !store.closed) store.write(key, fallback);
  };

  // One timer follows the readings, so that a busy sensor does not set one for each.
  let staleAt = 0;
  let watchdog: Subscription | undefined;
  const check = () => {
    const left = staleAt - gate.now;
    watchdog = left > 1e-7 ? gate.scheduler.schedule(check, left) : undefined;
    if (watchdog === undefined) fallBack();
  };
  const expectMore = () => {
    staleAt = gate.now + staleAfter;
    watchdog ??= gate.scheduler.schedule(check, staleAfter);
  };

  const sink = new Sink({
    next(value) {
      if (staleAfter < Infinity) expectMore();
      store.write(key, value);
    },
    error: report,
    teardownError: report,
  });
  if (staleAfter < Infinity) expectMore();
  sink.add(() => {
    watchdog?.unsubscribe();
    fallBack();
  });
  store.attach().lifetime.add(sink);
  if (store.closed) sink.unsubscribe();
  return sink.listen(source);
}
