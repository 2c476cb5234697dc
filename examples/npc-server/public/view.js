const GRID_METRES = 10;
const COLOURS = {
  greeting: '#ffd75e',
  serving: '#ff9d5c',
  drinking: '#d9a0ff',
  sleeping: '#7d8aa8',
  working: '#7fd6a0',
};

/** Draws a scene on a square canvas, with the player in the middle. */
export class View {
  constructor(canvas, { size, viewRadius }) {
    Object.assign(this, { canvas, size, viewRadius, pen: canvas.getContext('2d') });
    this.scale = canvas.width / (2.2 * viewRadius);
  }

  /** The place in the zone under a mouse event. */
  placeOf({ offsetX, offsetY }, player) {
    const { width, clientWidth } = this.canvas;
    const along = (offset, centre) =>
      Math.min(this.size, Math.max(0, centre + ((offset / clientWidth - 0.5) * width) / this.scale));
    return { x: along(offsetX, player.x), y: along(offsetY, player.y) };
  }

  draw(scene) {
    const { pen, scale, canvas, size } = this;
    const { player } = scene;
    pen.reset();
    pen.translate(canvas.width / 2 - player.x * scale, canvas.height / 2 - player.y * scale);
    pen.fillStyle = '#222c25';
    pen.fillRect(0, 0, size * scale, size * scale);
    this.#disc(player, this.viewRadius * scale, '#2c3b30');
    pen.fillStyle = '#ffffff12';
    for (let line = 0; line <= size * scale; line += GRID_METRES * scale) {
      pen.fillRect(line, 0, 1, size * scale);
      pen.fillRect(0, line, size * scale, 1);
    }
    pen.font = '12px system-ui';
    pen.textAlign = 'center';
    for (const npc of scene.npcsAround(player))
      this.#figure(npc, npc.activity, COLOURS[npc.activity] ?? '#c9d1c8');
    this.#figure(player, 'you', '#5cb8ff');
  }

  #figure(at, label, colour) {
    this.#disc(at, 6, colour);
    this.pen.fillText(label, at.x * this.scale, at.y * this.scale - 10);
  }

  #disc({ x, y }, radius, colour) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(x * this.scale, y * this.scale, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }
}
