import { useMemo } from 'preact/hooks';
import { flipBehind, flipMeanwhile, type Change, type Flip } from '../model/explain.js';
import type { Outline } from '../model/outline.js';
import type { AgentProps } from '../model/store.js';
import type { Switch } from '../model/switches.js';
import { formatDuration, formatGuard, formatTime } from '../parts/format.js';
import { Icon, lookOf } from '../parts/icon.js';

const MAX_LISTED = 100;
const ENDINGS: Record<string, string> = {
  success: 'succeeded',
  failure: 'failed',
  stopped: 'was stopped',
  suspended: 'was suspended',
};

/** The agent's switches, latest first, under the story of the chosen or latest one. */
export function Why({ store, watched }: AgentProps) {
  const { history, outline } = watched;
  const shown =
    watched.chosenSwitch ?? history.switches.findLast((each) => each.leaving.time <= watched.time);
  if (history.switches.length === 0 && !shown) {
    return (
      <p class="empty">No switch yet. When one branch takes over from another, the reason shows here.</p>
    );
  }
  return (
    <>
      {shown && <Story store={store} watched={watched} shown={shown} />}
      <h3>Switches</h3>
      {history.switches
        .slice(-MAX_LISTED)
        .reverse()
        .map((each) => (
          <button
            key={each.entering.serial}
            class="row switch"
            aria-current={each.entering.serial === shown?.entering.serial}
            onClick={store.handler(() => watched.choose(each))}
          >
            <time>{formatTime(each.leaving.time)}</time>
            <b>{outline.titleOf(each.leaving.node)}</b>
            <Icon name="arrow" />
            <b>{outline.titleOf(each.entering.node)}</b>
            <span class="spacer" />
            {each.left.time > each.leaving.time && (
              <span class="waited">{formatDuration(each.left.time - each.leaving.time)}</span>
            )}
          </button>
        ))}
    </>
  );
}

function Story({ watched: { history, outline }, shown }: AgentProps & { shown: Switch }) {
  const { leaving, left, entering } = shown;
  const [behind, meanwhile] = useMemo(
    () => [flipBehind(history, shown), flipMeanwhile(history, outline, shown)],
    [shown],
  );
  const [from, to] = [outline.titleOf(leaving.node), outline.titleOf(entering.node)];
  return (
    <ol class="story" aria-label="Why it switched">
      {behind && <FlipSteps flip={behind} outline={outline} lead="Key" />}
      {!behind && leaving.cause && (
        <li>
          Cause: <b>{leaving.cause.kind}</b>
          <code class="source">{leaving.cause.path}</code>
        </li>
      )}
      {meanwhile && <FlipSteps flip={meanwhile} outline={outline} lead="Meanwhile, key" />}
      <li data-look={lookOf(left)}>
        <b>{from}</b> {ENDINGS[lookOf(left)]}
        {left.error && <code class="source">{left.error}</code>}
      </li>
      <li data-look="running">
        <b>{to}</b> {entering.state === 'resuming' ? 'resumed' : 'started'} at {formatTime(entering.time)}
        <p>
          {left.time > leaving.time ? (
            <>
              It waited <span class="waited">{formatDuration(left.time - leaving.time)}</span> for{' '}
              <code>{left.state}</code>
            </>
          ) : (
            'It did not have to wait'
          )}
        </p>
      </li>
    </ol>
  );
}

function FlipSteps({
  flip: { node, keys, guard },
  outline,
  lead,
}: {
  flip: Flip;
  outline: Outline;
  lead: string;
}) {
  return (
    <>
      {keys.map((key) => (
        <li>
          {lead} <b>{key.name}</b> changed
          <Values {...key} />
        </li>
      ))}
      <li>
        The guard of <b>{outline.titleOf(node)}</b> flipped
        <code class="source">{formatGuard(guard.name)}</code>
        <Values {...guard} />
      </li>
    </>
  );
}

function Values({ from, to }: Change) {
  if (to === undefined) return null;
  return (
    <p class="values">
      {from !== undefined && <code title={from}>{from}</code>}
      <Icon name="arrow" />
      <code class="new" title={to}>
        {to}
      </code>
    </p>
  );
}
