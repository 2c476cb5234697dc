import { hierarchy, tree } from 'd3-hierarchy';
import type { ViewNode } from '../model/node-table.js';
import type { Outline } from '../model/outline.js';
import { formatGuard } from '../parts/format.js';

const TITLE_HEIGHT = 28;
const GUARD_HEIGHT = 20;
const COLUMN_GAP = 30;
const WIDEST = 210;

/** A card shows this many of its node's guards; the node's details show them all. */
export const GUARDS_ON_CARD = 4;

/** A rectangle on the tree's plane. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Where each visible node goes. */
export type Layout = ReadonlyMap<number, Box>;

function heightOf({ guards, description }: ViewNode): number {
  return TITLE_HEIGHT + GUARD_HEIGHT * (Math.min(guards.length, GUARDS_ON_CARD) + (description ? 1 : 0));
}

/** An estimate from the length of the text, since a card cuts short what does not fit. */
function widthOf({ name, kind, phase, guards, description = '' }: ViewNode): number {
  const small = (name === kind ? 0 : kind.length + 1) + (phase ? phase.length + 3 : 0);
  const guardWidths = guards.slice(0, GUARDS_ON_CARD).map((source) => 76 + 6.4 * formatGuard(source).length);
  return Math.ceil(
    Math.min(
      WIDEST,
      Math.max(48 + 6.8 * name.length + 5.6 * small, 20 + 5.6 * description.length, ...guardWidths),
    ),
  );
}

/** Lays a tree out from left to right, so that priority reads from the top down. */
export function layOut(outline: Outline): Layout {
  const nodeOf = ({ data }: { data: number }) => outline.nodes[data]!;
  const root = tree<number>()
    .nodeSize([1, 1])
    .separation((a, b) => (heightOf(nodeOf(a)) + heightOf(nodeOf(b))) / 2 + (a.parent === b.parent ? 8 : 14))(
    hierarchy(0, (node) => outline.shownChildren(node)),
  );
  const widths: number[] = [];
  root.each((each) => (widths[each.depth] = Math.max(widths[each.depth] ?? 0, widthOf(nodeOf(each)))));
  const lefts = [0];
  for (const width of widths) lefts.push(lefts.at(-1)! + width + COLUMN_GAP);

  const layout = new Map<number, Box>();
  root.each((each) => {
    const height = heightOf(nodeOf(each));
    const [x, y] = [lefts[each.depth]!, Math.round(each.x - height / 2)];
    layout.set(each.data, { x, y, width: widthOf(nodeOf(each)), height });
  });
  return layout;
}

/** The smallest box around some boxes. */
export function around(boxes: readonly Box[]): Box {
  return boxes.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    const width = Math.max(a.x + a.width, b.x + b.width) - x;
    return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
  });
}

/** The SVG path from a parent to a child: an elbow with a rounded corner. */
export function edgeBetween(parent: Box, child: Box): string {
  const [from, to] = [parent.y + parent.height / 2, child.y + child.height / 2];
  const trunk = child.x - COLUMN_GAP / 2;
  const bend = Math.sign(to - from) * Math.min(7, Math.abs(to - from));
  return `M${parent.x + parent.width} ${from}H${trunk}V${to - bend}q0 ${bend} 7 ${bend}H${child.x}`;
}
