import { Subscription } from 'rxjs';
import type { Observable } from 'rxjs';
import { checkOptions, checkTime, refuse } from '../support/checks.js';
import { isStream, Sink } from '../support/streams.js';
import type { SinkHandlers } from '../support/streams.js';
import type { Key } from './keys.js';
import type { Store } from './store.js';
import { Watchdog, watchdogsOf } from './watchdog.js';
import type { Staleness } from './watchdog.js';
import type { SensorOptions } from '../api/blackboard.js';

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
  const { staleAfter = Infinity } = options;
  checkTime(`The ${label}: staleAfter`, staleAfter);
  if (staleAfter < Infinity && !('fallback' in options))
    throw new TypeError(`The ${label} has staleAfter, so it needs a fallback.`);

  const watchdog = watchdogFor(
    store,
    key,
    'fallback' in options ? { staleAfter, fallback: options.fallback } : undefined,
  );
  const sink = new Sink(new Feed(store, key, watchdog));
  sink.add(watchdog);
  const attachments = store.attach();
  const count = (change: number) => {
    attachments.sensorCount += change;
    store.onSensors();
  };
  count(1);
  sink.add(() => count(-1));
  (attachments.sensors ??= new Subscription()).add(sink);
  if (store.closed) sink.unsubscribe();
  return sink.listen(source, store.engine.subjects);
}

/** A sensor that was saved hands its age on to the one that takes its place, and its rule if that has none. */
function watchdogFor(store: Store, key: Key, rule: Staleness | undefined): Watchdog | undefined {
  const saved = watchdogsOf(store).find((other) => !other.isConnected && other.key.id === key.id);
  saved?.remove();
  rule ??= saved?.rule;
  const watchdog = rule && new Watchdog(store, key, rule, true);
  watchdog?.watch(
    (saved && saved.rule.staleAfter < Infinity ? saved.heardAt : undefined) ?? store.engine.now,
  );
  return watchdog;
}

/** Writes a sensor's values, and reports its errors. */
class Feed implements SinkHandlers<unknown> {
  constructor(
    private readonly store: Store,
    private readonly key: Key,
    private readonly watchdog: Watchdog | undefined,
  ) {}

  next(value: unknown): void {
    this.watchdog?.expectMore();
    this.store.write(this.key, value);
  }

  error(error: unknown): void {
    this.store.reportError(error, `the sensor for key "${this.key.name}"`);
  }

  teardownError(error: unknown): void {
    this.error(error);
  }
}
