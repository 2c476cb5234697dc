import type { Store, Tab } from '../model/store.js';
import { formatTime } from '../parts/format.js';
import { Costs } from './costs.js';
import { NodeDetails } from './node-details.js';
import { Why } from './why.js';

const AGENT_PAGES = { Why, Node: NodeDetails, Costs };
const TABS: readonly Tab[] = ['Why', 'Node', 'Costs', 'Errors'];

/** The panel of tabs. */
export function Details({ store }: { store: Store }) {
  const { tab, watched, errors } = store;
  const Page = tab === 'Errors' ? undefined : AGENT_PAGES[tab];
  return (
    <section class="details" aria-label="Details">
      <div role="tablist">
        {TABS.map((each) => (
          <button role="tab" aria-selected={each === tab} onClick={store.handler(() => (store.tab = each))}>
            {each}
            {each === 'Errors' && errors.length > 0 && <span class="count">{errors.length}</span>}
          </button>
        ))}
      </div>
      <div key={tab} class="scroll" role="tabpanel" aria-label={tab}>
        {Page ? watched && <Page store={store} watched={watched} /> : <Errors store={store} />}
      </div>
    </section>
  );
}

function Errors({ store }: { store: Store }) {
  if (store.errors.length === 0) return <p class="empty">No errors.</p>;
  return (
    <>
      {store.errors.toReversed().map(({ time, message, agentId }) => (
        <div class="error">
          <time>{formatTime(time)}</time>
          {agentId !== undefined && (
            <button title="Watch this agent" onClick={store.handler(() => store.watch(agentId))}>
              <b>{agentId}</b>
            </button>
          )}
          <p>{message}</p>
        </div>
      ))}
    </>
  );
}
