import type { AgentProps } from '../model/store.js';
import { classes } from '../parts/format.js';
import { GuardLine } from '../parts/guard-line.js';
import { Icon, lookOf } from '../parts/icon.js';
import { GUARDS_ON_CARD, type Box } from './layout.js';

/** One node of the tree. */
export function Card(props: AgentProps & { node: number; box: Box; onFold(node: number): void }) {
  const { store, watched, node, box } = props;
  const { outline, moment } = watched;
  const { name, kind, path, phase, guards, isMounted } = outline.nodes[node]!;
  const state = moment.stateOf(node);
  const look = lookOf(state);
  const isFolded = outline.folded.has(node);
  const fold = (event: Event) => {
    event.stopPropagation();
    props.onFold(node);
  };
  return (
    <div
      id={`node-${node}`}
      class={classes('card', isFolded && 'folded', isMounted && 'mounted', name === kind && 'unnamed')}
      role="treeitem"
      aria-label={`${name}, ${look}`}
      aria-level={outline.depths[node]! + 1}
      aria-selected={watched.selected === node}
      aria-expanded={outline.isParent(node) ? !isFolded : undefined}
      data-look={look}
      title={[path, look, state.error ?? state.message].filter(Boolean).join('\n')}
      style={`left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px`}
      onClick={store.handler(() => {
        watched.select(node);
        store.tab = 'Node';
      })}
    >
      <div class="card-title">
        <Icon name={look} />
        {phase && <span class="tag">{phase}</span>}
        <b>{name}</b>
        {name !== kind && <small>{kind}</small>}
      </div>
      {guards.slice(0, GUARDS_ON_CARD).map((source, guard) => (
        <GuardLine source={source} reading={moment.reading(node, guard)} />
      ))}
      {store.breakpoints.some((each) => each.path === path) && <i class="breakpoint" title="Breakpoint" />}
      {outline.isParent(node) && (
        <span class="fold" title={isFolded ? 'Unfold' : 'Fold'} onClick={fold}>
          {isFolded ? outline.countBelow(node) : '−'}
        </span>
      )}
    </div>
  );
}
