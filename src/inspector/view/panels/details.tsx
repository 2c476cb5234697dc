import type { Store, Tab } from '../model/store.js';
import { formatCount } from '../parts/format.js';
import { Claims } from './claims.js';
import { Costs } from './costs.js';
import { Errors } from './errors.js';
import { NodeDetails } from './node-details.js';
import { Stubs } from './stubs.js';
import { Why } from './why.js';

const PAGES = { Why, Node: NodeDetails, Costs, Errors, Claims, Stubs };

function tabsOf({ tab, agents, status }: Store): Tab[] {
  const isEmpty = { Claims: !agents?.claims.length, Stubs: !status?.stubs?.length } as Partial<
    Record<Tab, boolean>
  >;
  return (Object.keys(PAGES) as Tab[]).filter((each) => each === tab || !isEmpty[each]);
}

/** The panel of tabs. */
export function Details({ store }: { store: Store }) {
  const { tab, watched, errors } = store;
  const Page = PAGES[tab];
  return (
    <section class="details" aria-label="Details">
      <div role="tablist">
        {tabsOf(store).map((each) => (
          <button
            key={each}
            role="tab"
            aria-selected={each === tab}
            onClick={store.handler(() => (store.tab = each))}
          >
            {each}
            {each === 'Errors' && errors.length > 0 && (
              <span class="count">{formatCount(errors.at(-1)!.number)}</span>
            )}
          </button>
        ))}
      </div>
      <div key={tab} class="scroll" role="tabpanel" aria-label={tab} tabIndex={-1}>
        {watched ? <Page store={store} watched={watched} /> : tab === 'Errors' && <Errors store={store} />}
      </div>
    </section>
  );
}
