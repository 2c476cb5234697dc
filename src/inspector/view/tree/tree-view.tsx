import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { isActive } from '../model/moment.js';
import { Outline } from '../model/outline.js';
import type { AgentProps } from '../model/store.js';
import { formatCount, formatTime } from '../parts/format.js';
import { IconButton, lookOf } from '../parts/icon.js';
import { onKeys } from '../parts/keys.js';
import { useSize } from '../parts/rows.js';
import { Camera } from './camera.js';
import { Card } from './card.js';
import { around, edgeBetween, layOut } from './layout.js';
import { Legend } from './legend.js';

/** Below this scale, names cannot be read. */
const READABLE = 0.62;

/** The watched agent's tree, with pan, zoom and folding. */
export function TreeView({ store, watched }: AgentProps) {
  const { outline, moment, selected } = watched;
  const frame = useRef<HTMLDivElement>(null);
  const plane = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera>(null);
  const { width, height } = useSize(frame);
  const layout = useMemo(() => layOut(outline), [outline]);
  const active = outline.visible.filter((node) => isActive(moment.stateOf(node)));

  const fit = () => camera.current!.show(around([...layout.values()]));
  function frameReadably() {
    const whole = around([...layout.values()]);
    if (camera.current!.scaleFor(whole) >= READABLE) return fit();
    const busy = around([0, ...active].map((node) => layout.get(node)!));
    const scale = camera.current!.scaleFor(busy);
    if (scale >= READABLE) return camera.current!.show(busy, Math.min(scale, 0.8));
    const running = active.filter((node) => moment.stateOf(node).state !== 'suspended');
    const tip = running.find((node) => !outline.shownChildren(node).some((child) => running.includes(child)));
    const box = layout.get(tip ?? 0)!;
    const room = width / READABLE - 60;
    camera.current!.show({ ...box, x: Math.max(0, box.x + box.width - room), width: room }, READABLE);
  }
  function fold(node: number) {
    const [next, before] = [outline.toggled(node), layout.get(node)!];
    const after = layOut(next).get(node)!;
    // The folded node stays under the pointer while the rest makes room.
    camera.current!.panBy(before.x - after.x, before.y - after.y);
    store.update(() => (watched.outline = next));
  }
  function refold(next: Outline) {
    camera.current!.isMoved = false;
    store.update(() => (watched.outline = next));
  }

  useLayoutEffect(() => void (camera.current = new Camera(frame.current!, plane.current!)), []);
  useLayoutEffect(() => void (camera.current!.isMoved = false), [outline.nodes]);
  useLayoutEffect(() => {
    if (width > 0 && !camera.current!.isMoved) frameReadably();
  }, [layout, width, height]);
  useLayoutEffect(() => {
    if (layout.has(selected ?? -1)) camera.current!.reveal(layout.get(selected!)!);
  }, [selected]);

  const at = () => watched.selected ?? 0;
  const goTo = (node = -1) => node >= 0 && store.update(() => watched.select(node));
  const move = (by: number) => () =>
    goTo(watched.selected === undefined ? 0 : outline.visible[outline.visible.indexOf(at()) + by]);
  const onKeyDown = onKeys({
    ArrowDown: move(1),
    ArrowUp: move(-1),
    ArrowLeft: () => goTo(outline.nodes[at()]!.parent),
    ArrowRight: () => goTo(outline.children[at()]![0]),
    Enter: () => layout.has(at()) && fold(at()),
    b: store.handler(() => store.toggleBreakpoint(outline.nodes[at()]!.path, 'initializing')),
    f: fit,
    '+': () => camera.current!.zoomBy(1.3),
    '-': () => camera.current!.zoomBy(1 / 1.3),
  });
  const edge = (node: number) => edgeBetween(layout.get(outline.nodes[node]!.parent)!, layout.get(node)!);

  return (
    <section class="tree" aria-label="Tree">
      <header>
        <h2>{watched.history.agent.id}</h2>
        <small>
          {watched.history.agent.tree} · {formatCount(outline.nodes.length)} nodes
        </small>
        {watched.isInPast && <span class="pill past">As at {formatTime(watched.time)}</span>}
        <span class="spacer" />
        <button onClick={() => refold(outline.focusedOn(moment))}>Fold idle</button>
        <button onClick={() => refold(new Outline(outline.nodes))}>Unfold all</button>
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.current!.zoomBy(1 / 1.3)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.current!.zoomBy(1.3)} />
        <IconButton icon="fit" label="Fit the tree" onClick={fit} />
      </header>
      <div
        ref={frame}
        class="frame"
        role="tree"
        aria-label="Nodes"
        aria-activedescendant={selected === undefined ? undefined : `node-${selected}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div ref={plane} class="plane">
          <svg class="edges" aria-hidden="true">
            <path d={useMemo(() => outline.visible.slice(1).map(edge).join(''), [layout])} />
            {active
              .filter((node) => node > 0)
              .sort(
                (a, b) =>
                  +(moment.stateOf(b).state === 'suspended') - +(moment.stateOf(a).state === 'suspended'),
              )
              .map((node) => (
                <path key={node} d={edge(node)} data-look={lookOf(moment.stateOf(node))} />
              ))}
          </svg>
          {useMemo(
            () =>
              outline.visible.map((node) => (
                <Card key={node} {...{ store, watched, node }} box={layout.get(node)!} onFold={fold} />
              )),
            [layout, moment, selected, store.breakpoints],
          )}
        </div>
      </div>
      <Legend />
    </section>
  );
}
