import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { Box } from './layout.js';

const MARGIN = 20;
const SMALLEST = 0.02;

/** Pans and zooms `plane` inside `frame`, by pointer, wheel or command. */
export class Camera {
  /** Whether the user has moved it since it last framed something. */
  isMoved = false;
  private readonly behavior = zoom<HTMLElement, unknown>().scaleExtent([SMALLEST, 2.5]).clickDistance(4);

  constructor(
    private readonly frame: HTMLElement,
    plane: HTMLElement,
  ) {
    this.behavior.on('zoom', ({ transform: { x, y, k } }) => {
      this.isMoved = true;
      plane.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
    select(frame).call(this.behavior).on('dblclick.zoom', null);
  }

  zoomBy(factor: number): void {
    this.behavior.scaleBy(select(this.frame), factor);
  }

  /** The scale at which `box` fills the frame, or life size if that is smaller. */
  scaleFor({ width, height }: Box): number {
    const { clientWidth, clientHeight } = this.frame;
    const scale = Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    return Math.max(SMALLEST, scale);
  }

  show(box: Box, scale = this.scaleFor(box)): void {
    const centred = zoomIdentity
      .translate(this.frame.clientWidth / 2, this.frame.clientHeight / 2)
      .scale(scale)
      .translate(-box.x - box.width / 2, -box.y - box.height / 2);
    this.behavior.transform(select(this.frame), centred);
    this.isMoved = false;
  }

  /** Pans no further than it takes to bring `box` into sight. */
  reveal(box: Box): void {
    const { x, y, k } = zoomTransform(this.frame);
    const shift = (start: number, length: number, room: number) =>
      Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));
    const dx = shift(x + box.x * k, box.width * k, this.frame.clientWidth);
    const dy = shift(y + box.y * k, box.height * k, this.frame.clientHeight);
    if (dx || dy) this.panBy(dx / k, dy / k);
  }

  /** Moves the plane by a distance in its own units. */
  panBy(dx: number, dy: number): void {
    this.behavior.translateBy(select(this.frame), dx, dy);
  }
}
