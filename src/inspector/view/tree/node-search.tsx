import { useMemo, useState } from 'preact/hooks';
import type { Outline } from '../model/outline.js';
import { onKeys } from '../parts/keys.js';

/** Finds nodes by name, kind or guard. Typing goes to the first, Enter or Down to the next, and Up to the one before. */
export function NodeSearch(props: {
  outline: Outline;
  selected: number | undefined;
  onFind(node: number): void;
}) {
  const { outline, selected } = props;
  const [text, setText] = useState('');
  const found = useMemo(() => outline.search(text), [outline, text]);
  const position = found.indexOf(selected ?? -1);
  const goTo = (node: number | undefined) => node !== undefined && props.onFind(node);
  const next = () => goTo(found[(position + 1) % found.length]);
  return (
    <div class="node-search">
      <input
        type="search"
        aria-label="Search nodes"
        placeholder="Find a node"
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          goTo(outline.search(value)[0]);
        }}
        onKeyDown={onKeys({
          Enter: next,
          ArrowDown: next,
          ArrowUp: () => goTo(found.at(Math.max(position, 0) - 1)),
        })}
      />
      {text.trim() && (
        <small aria-live="polite">
          {position + 1} of {found.length}
        </small>
      )}
    </div>
  );
}
