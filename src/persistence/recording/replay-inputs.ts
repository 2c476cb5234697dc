import { readError, Thrown } from '../../internal.js';
import type { Playback, QueueChange } from '../../internal.js';
import { overwrite } from './in-place.js';
import { isError, resultOf } from './log.js';
import type { InputEntry, Target } from './log.js';

/** Applies a recorded input to the replay's world. */
export function applyInput(playback: Playback, input: InputEntry): void {
  if ('to' in input) return write(playback, input);
  if (input.is === 'change') return overwrite(playback.value(input.object), playback.value(input.contents));
  if (input.is === 'spawn') return playback.spawn(input.agent, input.reload, input.postponed);
  if (input.is === 'reload') return playback.reload(input.agent, input.tree);
  if (input.is === 'share') return playback.share(input.agent, input.cells);
  if (input.is === 'evaluation') return playback.tell(input.agent, { evaluation: input.value });
  if (input.is === 'timeScale') return playback.tell(input.agent, { timeScale: input.value });
  if (input.is === 'mounted') {
    const { agent, info, state, outcome, cause, error } = input;
    const rest = {
      ...(outcome && { outcome }),
      ...(cause && { cause }),
      ...(error && { error: readError(error) }),
    };
    return playback.announce(agent, info, { state, ...rest });
  }
  if (!('node' in input)) return playback.tell(input.agent, input.is);
  const node = playback.match(input.agent).node(input.node);
  if (node === undefined) return;
  if (input.is === 'result') playback.deliver(input.agent, node, resultOf(input.outcome));
  else playback.tell(input.agent, input.is === 'script' ? { script: node } : { writer: node });
}

function write(playback: Playback, input: Extract<InputEntry, { to: Target }>): void {
  const [store, key] = playback.key(input.to);
  if (key === undefined) return;
  if (input.is === 'queue')
    store.alterQueue(key, [
      input.change,
      playback.value(input.item),
      playback.value(input.number),
      input.rank,
    ] as QueueChange);
  else if (input.is === 'set')
    store.write(key, isError(input.value) ? new Thrown(readError(input.value)) : playback.value(input.value));
  else {
    overwrite(store.read(key), playback.value(input.value));
    if (input.is === 'touch') store.touch(key);
    else store.write(key, store.read(key));
  }
}
