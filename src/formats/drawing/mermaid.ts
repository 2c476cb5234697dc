import { printable } from '../../internal.js';
import type { Figure } from './figure.js';

const STROKES: Readonly<Record<NonNullable<Figure['status']>, string>> = {
  initializing: '#0969da',
  running: '#0969da',
  resuming: '#0969da',
  suspending: '#bf8700',
  suspended: '#bf8700',
  stopping: '#bf8700',
  success: '#1a7f37',
  failure: '#cf222e',
  stopped: '#6e7781',
};

/**
 * Mermaid finds HTML, Markdown, icons and formulas even in a quoted label, so all but plain words become
 * entity codes. It also takes any line with "direction TB" in it for a statement.
 */
function escape(text: string): string {
  return printable(text).replace(
    /[^\p{L}\p{N} _]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=^|direction) /gu,
    (character) => `#${character.codePointAt(0)};`,
  );
}

/** A flowchart from the top down. Leaves have round corners. */
export function drawMermaid(root: Figure): string {
  const lines = ['flowchart TD'];
  const statuses = new Set<keyof typeof STROKES>();
  const draw = ({ index, name, kind, phase, status, children }: Figure, parent?: number): void => {
    const rows = [name === kind ? undefined : name, kind, status].filter((row) => row !== undefined);
    const label = `"${rows.map(escape).join('<br>')}"`;
    const edge = parent === undefined ? '' : `n${parent} -->${phase ? `|${phase}|` : ''} `;
    lines.push(`  ${edge}n${index}${children.length > 0 ? `[${label}]` : `(${label})`}`);
    if (status) {
      statuses.add(status);
      lines.push(`  class n${index} ${status}`);
    }
    for (const child of children) draw(child, index);
  };
  draw(root);
  for (const status of statuses)
    lines.push(`  classDef ${status} stroke:${STROKES[status]},stroke-width:3px`);
  return lines.join('\n');
}
