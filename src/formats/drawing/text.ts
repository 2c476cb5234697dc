import { printable } from '../../internal.js';
import type { Figure } from './figure.js';

function labelOf({ phase, name, kind, status }: Figure): string {
  const title = name === undefined || name === kind ? kind : `${name} (${kind})`;
  return printable(`${phase ? `${phase}: ` : ''}${title}${status ? ` [${status}]` : ''}`);
}

/** One line a node, joined by box-drawing characters. */
export function drawText(root: Figure): string {
  const lines = [labelOf(root)];
  const drawChildren = ({ children }: Figure, margin: string): void =>
    children.forEach((child, index) => {
      const isLast = index === children.length - 1;
      lines.push(`${margin}${isLast ? '└─ ' : '├─ '}${labelOf(child)}`);
      drawChildren(child, margin + (isLast ? '   ' : '│  '));
    });
  drawChildren(root, '');
  return lines.join('\n');
}
