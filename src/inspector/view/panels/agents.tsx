import { useEffect, useState } from 'preact/hooks';
import type { Store } from '../model/store.js';
import { classes, formatCount } from '../parts/format.js';
import { Icon, lookOf } from '../parts/icon.js';
import { onKeys } from '../parts/keys.js';
import { useVisibleRows } from '../parts/rows.js';

const ROW_HEIGHT = 44;

/** The world's agents. Only the rows in sight are asked for and drawn. */
export function Agents({ store }: { store: Store }) {
  const [query, setQuery] = useState('');
  const { scroller, first, count, reveal } = useVisibleRows(ROW_HEIGHT);
  const { rows = [], offset = 0, total = 0 } = store.agents ?? {};
  useEffect(() => store.send({ is: 'list', query, offset: first, limit: count }), [query, first, count]);

  const choose = (id: string | undefined) =>
    store.update(() => {
      if (id !== undefined) store.watch(id);
      store.isDrawerOpen = false;
    });
  const chosen = () => rows.findIndex(({ id }) => id === store.watchedId);
  const move = (by: number) => () => {
    const next = chosen() < 0 ? 0 : chosen() + by;
    if (!rows[next]) return;
    reveal(offset + next);
    store.update(() => store.watch(rows[next]!.id));
  };
  const onKeyDown = onKeys({
    ArrowDown: move(1),
    ArrowUp: move(-1),
    Enter: () => choose(rows[Math.max(0, chosen())]?.id),
    Escape: () => choose(undefined),
  });

  return (
    <section
      class={classes('agents', store.isDrawerOpen && 'open')}
      aria-label="Agents"
      onKeyDown={onKeyDown}
    >
      <header>
        <h2>Agents</h2>
        <small>{formatCount(total)}</small>
      </header>
      <input
        type="search"
        aria-label="Search agents"
        placeholder="Search by id or tree"
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          reveal(0);
        }}
      />
      <div class="scroll" role="listbox" aria-label="Agents" tabIndex={0} {...scroller}>
        <div class="rows" style={`height:${total * ROW_HEIGHT}px`}>
          {rows.map((row, i) => (
            <div
              key={row.id}
              class="agent"
              role="option"
              aria-selected={row.id === store.watchedId}
              aria-posinset={offset + i + 1}
              aria-setsize={total}
              data-look={lookOf(row)}
              title={`${row.id}\n${row.state}`}
              style={`top:${(offset + i) * ROW_HEIGHT}px`}
              onClick={() => choose(row.id)}
            >
              <Icon name={lookOf(row)} />
              <b>{row.id}</b>
              <small>{[row.tree, row.doing].filter(Boolean).join(' · ')}</small>
            </div>
          ))}
        </div>
        {store.agents?.query && total === 0 && <p class="empty">No agent matches.</p>}
      </div>
    </section>
  );
}
