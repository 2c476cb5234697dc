import { Subscription } from 'rxjs';
import type { Observable } from 'rxjs';
import { checkOptions, checkTime, refuse } from '../support/checks.js';
import { isStream, Sink } from '../support/streams.js';
import type { SinkHandlers } from '../support/streams.js';
import { ROUNDING } from '../time/clock.js';
import type { Key } from './keys.js';
import type { Store } from './store.js';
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

  const watchdog = 'fallback' in options ? new Watchdog(store, key, staleAfter, options.fallback) : undefined;
  const sink = new Sink(new Feed(store, key, watchdog));
  watchdog?.expectMore();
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

/** Writes the fallback. One timer follows the readings, so that a busy sensor does not set one for each. */
class Watchdog {
  private staleAt = 0;
  private timer: Subscription | undefined = undefined;

  constructor(
    private readonly store: Store,
    private readonly key: Key,
    private readonly staleAfter: number,
    private readonly fallback: unknown,
  ) {}

  expectMore(): void {
    if (this.staleAfter === Infinity) return;
    this.staleAt = this.store.engine.now + this.staleAfter;
    if (this.timer === undefined) this.checkAfter(this.staleAfter);
  }

  /** The sensor has failed, ended or been disconnected. */
  unsubscribe(): void {
    this.timer?.unsubscribe();
    this.fallBack();
  }

  private checkAfter(delay: number): void {
    const { engine } = this.store;
    this.timer = engine.scheduler.schedule(() => {
      const left = this.staleAt - engine.now;
      this.timer = undefined;
      if (left > ROUNDING) this.checkAfter(left);
      else this.fallBack();
    }, delay);
  }

  private fallBack(): void {
    if (!this.store.closed) this.store.write(this.key, this.fallback);
  }
}
