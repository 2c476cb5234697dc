import type { Store } from '../model/store.js';
import { formatCount, formatTime } from '../parts/format.js';
import { Icon, IconButton } from '../parts/icon.js';

const STATISTICS = [
  ['agents', 'Agents'],
  ['switches', 'Switches'],
  ['timers', 'Timers'],
  ['frameWork', 'Per-frame work'],
  ['polledGuards', 'Polled guards'],
  ['errors', 'Errors'],
] as const;

function modeOf({ isLost, status }: Store): string {
  if (isLost) return 'Disconnected';
  if (!status) return 'Connecting';
  if (!status.isLive) return 'Recording';
  return status.isPaused ? 'Paused' : 'Live';
}

/** The world's name and time, and the controls that pause and step it. */
export function Toolbar({ store }: { store: Store }) {
  const { status, isLive } = store;
  return (
    <header class="toolbar">
      <button
        class="drawer-button"
        aria-expanded={store.isDrawerOpen}
        onClick={store.handler(() => (store.isDrawerOpen = !store.isDrawerOpen))}
      >
        <Icon name="list" /> Agents
      </button>
      <h1>{status?.title ?? 'Inspector'}</h1>
      <span class={`pill mode ${modeOf(store).toLowerCase()}`}>{modeOf(store)}</span>
      <span class="spacer" />
      {status && <time>{formatTime(status.now)}</time>}
      <button
        class={status?.isPaused ? 'primary' : ''}
        disabled={!isLive}
        onClick={() => store.togglePause()}
      >
        <Icon name={status?.isPaused ? 'running' : 'suspended'} /> {status?.isPaused ? 'Resume' : 'Pause'}
      </button>
      <button disabled={!isLive || !status?.isPaused} onClick={() => store.send({ is: 'step' })}>
        <Icon name="next" /> Step
      </button>
    </header>
  );
}

/** What the user has to know before trusting the rest. */
export function Banners({ store }: { store: Store }) {
  const { watched, notice, status } = store;
  const agent = watched?.history.agent;
  const isGapInSight = agent?.isAfterGap && watched?.history.start === agent.baseline.time;
  return (
    <div class="banners" role="status">
      {store.isLost && (
        <p class="grave">The connection is lost. This is the last that was seen of the world.</p>
      )}
      {watched?.isGone && <p>This agent has been destroyed. Its history is still here.</p>}
      {isGapInSight && (
        <p>
          There is a gap: events came faster than they could be sent. History starts again at{' '}
          {formatTime(agent.baseline.time)}.
        </p>
      )}
      {status?.droppedBefore !== undefined && (
        <p>The recorder has dropped all that came before {formatTime(status.droppedBefore)}.</p>
      )}
      {status?.isLive === false && watched && watched.history.start > agent!.baseline.time && (
        <p>
          This recording is longer than the view holds. It is shown from {formatTime(watched.history.start)}.
        </p>
      )}
      {status?.isPaused && status.pausedBy && (
        <p>
          Paused at a breakpoint: {status.pausedBy.path} entered {status.pausedBy.state}.
        </p>
      )}
      {notice !== undefined && (
        <p class="grave">
          <span>{notice}</span>
          <IconButton
            icon="failure"
            label="Dismiss"
            onClick={store.handler(() => (store.notice = undefined))}
          />
        </p>
      )}
    </div>
  );
}

/** The world's statistics, of which a recording has only two, and the main keyboard shortcuts. */
export function Footer({ store: { status } }: { store: Store }) {
  return (
    <footer aria-label="World statistics">
      {STATISTICS.filter(([key]) => status?.isLive !== false || key === 'agents' || key === 'errors').map(
        ([key, label]) => (
          <span>
            {label} <b>{status ? formatCount(status.stats[key]) : '–'}</b>
          </span>
        ),
      )}
      <span class="spacer" />
      <span class="shortcuts">
        <kbd>P</kbd> pause <kbd>.</kbd> step <kbd>[</kbd>
        <kbd>]</kbd> events <kbd>N</kbd> now <kbd>B</kbd> break on node
      </span>
    </footer>
  );
}
