import type { ClaimRow } from '../../protocol.js';
import type { Store } from '../model/store.js';
import { formatCount } from '../parts/format.js';

/** Who holds each claimed key now, and who waits for it, in turn. */
export function Claims({ store }: { store: Store }) {
  const claims = store.agents?.claims ?? [];
  const listed = (label: string, { count, ids }: ClaimRow['holders']) => (
    <div class="chips" role="group" aria-label={label}>
      <small>
        {label}: {formatCount(count)}
      </small>
      {ids.map((id) => (
        <button onClick={store.handler(() => store.watch(id))}>{id}</button>
      ))}
    </div>
  );
  return (
    <>
      {claims.map(({ key, owner, holders, waiters }) => (
        <>
          <div class="row">
            <b>{key}</b> <small>of {owner}</small>
          </div>
          {listed('Holding', holders)}
          {listed('Waiting', waiters)}
        </>
      ))}
      {claims.length === 0 && <p class="empty">Nobody holds or waits for a claim.</p>}
    </>
  );
}
