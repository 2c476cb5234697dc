import type { AgentProps } from '../model/store.js';
import { formatCount, formatGuard } from '../parts/format.js';

const MAX_LISTED = 12;

/** Where the watched agent's time goes: its polled guards, and its costliest nodes. */
export function Costs({ store, watched }: AgentProps) {
  const { outline, moment, history } = watched;
  const { evaluation } = history.agent;
  const polled = [...moment.guards.values()].filter(({ isPolled, isWatched }) => isPolled && isWatched);
  const costliest = watched.costs.toSorted((a, b) => b.ms - a.ms).slice(0, MAX_LISTED);
  const select = (node: number) => store.handler(() => watched.select(node));
  return (
    <>
      <h3>Polled guards</h3>
      {evaluation !== 'events' && (
        <p class="note">
          This agent is evaluated every {evaluation === 'frame' ? 'frame' : `${evaluation} ms`}.
        </p>
      )}
      {polled.map(({ node, guard }) => (
        <button class="row polled" onClick={select(node)}>
          <b>{outline.titleOf(node)}</b>
          <code>{formatGuard(outline.nodes[node]!.guards[guard] ?? '')}</code>
        </button>
      ))}
      {polled.length === 0 && <p class="note">None.</p>}
      <h3>Costliest nodes, since watching began</h3>
      {costliest.map(({ node, calls, ms }) => (
        <button key={node} class="row cost" title={outline.nodes[node]!.path} onClick={select(node)}>
          <i style={`width:${(100 * ms) / (costliest[0]!.ms || 1)}%`} />
          <b>{outline.titleOf(node)}</b>
          <span class="spacer" />
          <small>{formatCount(calls)} ×</small>
          <time>{ms.toFixed(2)} ms</time>
        </button>
      ))}
      {costliest.length === 0 && <p class="note">No hook or guard has been timed.</p>}
    </>
  );
}
