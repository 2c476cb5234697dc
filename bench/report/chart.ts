import { times } from './compare.js';

/** This library's speed on a workload, as a multiple of the fastest peer's and of the fastest with a lifecycle. */
export interface Point {
  readonly name: string;
  readonly peer: number;
  readonly alike?: number;
}

const WIDTH = 760;
const LEFT = 170;
const RIGHT = WIDTH - 30;
const TOP = 84;
const ROW = 22;
/** The scale reaches this many times past the outermost marks, to leave room for their labels. */
const MARGIN = 1.8;

const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --grid: #d8dee4; --peer: #0969da; --alike: #bc4c00 }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --ink: #e6edf3; --grid: #30363d; --peer: #58a6ff; --alike: #f0883e }
  }
  rect { fill: var(--paper) }
  text { font: 13px system-ui, sans-serif; fill: var(--ink); dominant-baseline: central }
  text { paint-order: stroke; stroke: var(--paper); stroke-width: 4px }
  line { stroke: var(--grid) }
  .mark { stroke: var(--ink) }
  .title { font-size: 15px; font-weight: 600 }
  .peer { fill: var(--peer) }
  text.alike { fill: var(--alike) }
  circle.alike { fill: none; stroke: var(--alike); stroke-width: 2px }`;

const text = (x: number, y: number, words: string, anchor = 'start', kind = '') =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${kind}">${words}</text>`;
const line = (x1: number, y1: number, x2: number, y2: number, kind = '') =>
  `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" class="${kind}"/>`;
const dot = (x: number, y: number, kind: 'peer' | 'alike') =>
  `<circle cx="${x}" cy="${y}" r="${kind === 'peer' ? 4 : 6.5}" class="${kind}"/>`;

/** An SVG dot plot on a log scale, best ratio first, in the reader's colour scheme. */
export function drawChart(points: readonly Point[]): string {
  const ratios = points.flatMap(({ peer, alike }) => [peer, alike ?? peer]);
  const [low, high] = [Math.min(1, ...ratios) / MARGIN, Math.max(10, ...ratios) * MARGIN];
  const xOf = (ratio: number) =>
    Math.round(LEFT + ((RIGHT - LEFT) * Math.log(ratio / low)) / Math.log(high / low));
  const bottom = TOP + points.length * ROW;

  const ticks = [0.01, 0.1, 1, 10, 100, 1000]
    .flatMap((power) => [power, 2 * power, 5 * power])
    .filter((tick) => tick >= low && tick <= high)
    .flatMap((tick) => [
      line(xOf(tick), TOP - 4, xOf(tick), bottom + 4, tick === 1 || tick === 10 ? 'mark' : ''),
      ...[TOP - 14, bottom + 16].map((y) => text(xOf(tick), y, times(tick), 'middle')),
    ]);
  const rows = [...points]
    .sort((a, b) => b.peer - a.peer)
    .flatMap(({ name, peer, alike }, index) => {
      const y = TOP + (index + 0.5) * ROW;
      return [
        line(LEFT, y, RIGHT, y),
        text(LEFT - 12, y, name, 'end'),
        text(xOf(peer) - 11, y, times(peer), 'end', 'peer'),
        ...(alike && alike !== peer ? [text(xOf(alike) + 11, y, times(alike), 'start', 'alike')] : []),
        ...(alike ? [dot(xOf(alike), y, 'alike')] : []),
        dot(xOf(peer), y, 'peer'),
      ];
    });
  const title = 'How many times as fast as other engines (log scale)';
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${bottom + 36}" role="img">`,
    `<title>${title}</title>`,
    `<style>${STYLE}\n</style>`,
    '<rect width="100%" height="100%"/>',
    text(LEFT, 18, title, 'start', 'title'),
    dot(LEFT + 6, 43, 'peer'),
    text(LEFT + 18, 43, 'the fastest peer'),
    dot(LEFT + 166, 43, 'alike'),
    text(LEFT + 180, 43, 'the fastest peer that keeps a lifecycle'),
    ...ticks,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
