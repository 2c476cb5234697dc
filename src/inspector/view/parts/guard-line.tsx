import type { GuardReading } from '../../protocol.js';
import { classes, formatGuard } from './format.js';

/** A guard's source and its latest value, which is faint while nothing watches the guard. */
export function GuardLine({ source, reading }: { source: string; reading?: GuardReading }) {
  const value = reading?.value ?? '–';
  return (
    <div class="guard" title={`${source}\n${value}${reading?.isWatched ? '' : ' (not watched)'}`}>
      <code>{formatGuard(source)}</code>
      <code class={classes('reading', reading?.isTruthy && 'truthy', !reading?.isWatched && 'unwatched')}>
        {value}
      </code>
    </div>
  );
}
