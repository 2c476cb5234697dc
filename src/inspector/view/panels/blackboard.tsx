import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { KeyState } from '../model/moment.js';
import type { AgentProps } from '../model/store.js';
import { classes, formatTime } from '../parts/format.js';
import { onKeys } from '../parts/keys.js';

/** A key stays marked for this long, in world time, after a write. */
const FRESH_FOR = 800;

/** The watched agent's keys. In the present of a live world, a value can be edited as JSON. */
export function Blackboard({ store, watched }: AgentProps) {
  const [editing, setEditing] = useState<string>();
  const isWritable = store.isLive && !watched.isInPast && !watched.isGone;
  const keys = [...watched.moment.keys.values()];

  function valueOf({ name, value, isDerived }: KeyState) {
    if (!isWritable || !value.isEditable || isDerived) return <code title={value.text}>{value.text}</code>;
    if (editing !== name) {
      return (
        <button class="value" title={`Edit ${name}`} onClick={() => setEditing(name)}>
          <code>{value.text}</code>
        </button>
      );
    }
    const save = (json: string) => store.send({ is: 'set', key: name, json });
    return <Editor name={name} initial={value.text} onSave={save} onClose={() => setEditing(undefined)} />;
  }

  return (
    <section class="blackboard" aria-label="Blackboard">
      <header>
        <h2>Blackboard</h2>
        <span class="spacer" />
        {watched.isInPast && <span class="pill past">As at {formatTime(watched.time)}</span>}
        {isWritable && <small>Click a value to edit</small>}
      </header>
      <div class="scroll">
        {keys.map((key) => (
          <div
            key={key.name}
            tabIndex={-1}
            class={classes('key', watched.time - (key.writtenAt ?? -Infinity) < FRESH_FOR && 'fresh')}
          >
            <span class="key-name" title={key.name}>
              <b>{key.name}</b>
              {key.isShared && <span class="tag">shared</span>}
              {key.isDerived && <span class="tag">derived</span>}
            </span>
            {valueOf(key)}
          </div>
        ))}
        {keys.length === 0 && <p class="empty">This agent has no keys.</p>}
      </div>
    </section>
  );
}

function Editor(props: { name: string; initial: string; onSave(json: string): void; onClose(): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [isRefused, setRefused] = useState(false);
  useLayoutEffect(() => {
    // Set once, so that the game's writes do not replace what is being typed.
    input.current!.value = props.initial;
    input.current!.focus();
    input.current!.select();
  }, []);
  function save() {
    try {
      JSON.parse(input.current!.value);
    } catch {
      return setRefused(true);
    }
    props.onSave(input.current!.value);
    leave();
  }
  function leave() {
    // The field is about to go, and the keyboard must stay in the view.
    input.current!.closest<HTMLElement>('.key')!.focus();
  }
  return (
    <div class="editor">
      <input
        ref={input}
        aria-label={`New value of ${props.name}`}
        aria-invalid={isRefused}
        onKeyDown={onKeys({ Enter: save, Escape: leave })}
        onBlur={props.onClose}
      />
      {isRefused && <p role="alert">Not JSON. Text needs "double quotes".</p>}
    </div>
  );
}
