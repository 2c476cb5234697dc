import { startOf, titleAt } from '../model/explain.js';
import type { AgentProps } from '../model/store.js';
import type { Scale } from './scale.js';

const PIN_WIDTH = 14;

/** Times along the top of the timeline, and a pin for each switch that has room. */
export function Ruler({ store, watched, scale }: AgentProps & { scale: Scale }) {
  const { switches, outline } = watched;
  let lastX = -Infinity;
  const pinned = switches.filter((each) => {
    const { time } = startOf(each);
    if (!scale.has(time) || scale.xOf(time) - lastX < PIN_WIDTH) return false;
    lastX = scale.xOf(time);
    return true;
  });
  return (
    <>
      {scale.ticks().map((time) => (
        <span class="tick" style={`left:${scale.xOf(time)}px`}>
          {Number((time / 1000).toFixed(3))} s
        </span>
      ))}
      {pinned.map((each) => (
        <button
          key={startOf(each).serial}
          class="pin"
          tabIndex={-1}
          style={`left:${scale.xOf(startOf(each).time)}px`}
          title={`Why it left ${titleAt(outline, each.from)}`}
          onPointerDown={(event) => event.stopPropagation()}
          onClick={store.handler(() => store.choose(each))}
        />
      ))}
    </>
  );
}
