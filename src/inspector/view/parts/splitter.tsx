import { onKeys } from './keys.js';

/** By how many pixels an arrow key moves it. */
const STEP = 24;
const SMALLEST = 120;

/** The line between two panels. Dragging it, or the arrow keys, resize the one before it, or with `isBefore` the one after. */
export function Splitter({
  label,
  isColumn,
  isBefore,
}: {
  label: string;
  isColumn?: boolean;
  isBefore?: boolean;
}) {
  function move(line: Element, by: number) {
    const panel = (isBefore ? line.nextElementSibling : line.previousElementSibling) as HTMLElement;
    const sizeOf = (element: HTMLElement) => (isColumn ? element.offsetWidth : element.offsetHeight);
    const wanted = sizeOf(panel) + (isBefore ? -by : by);
    panel.style.flex = `0 1 ${Math.max(SMALLEST, Math.min(wanted, sizeOf(line.parentElement!) - SMALLEST))}px`;
  }
  function onKeyDown(event: KeyboardEvent) {
    const by = (pixels: number) => () => move(event.target as Element, pixels);
    onKeys(
      isColumn ? { ArrowLeft: by(-STEP), ArrowRight: by(STEP) } : { ArrowUp: by(-STEP), ArrowDown: by(STEP) },
    )(event);
  }
  return (
    <div
      class="splitter"
      role="separator"
      aria-label={label}
      aria-orientation={isColumn ? 'vertical' : 'horizontal'}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: line, pointerId, clientX, clientY }) => {
        const { x, y } = line.getBoundingClientRect();
        if (line.hasPointerCapture(pointerId)) move(line, Math.round(isColumn ? clientX - x : clientY - y));
      }}
    />
  );
}
