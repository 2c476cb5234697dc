import { checkOptions, refuse } from '../../internal.js';
import { figureOf } from './figure.js';
import type { Drawable } from './figure.js';
import { drawMermaid } from './mermaid.js';
import { drawText } from './text.js';

/** How to draw a tree. */
export interface DrawOptions {
  /** Default: `'text'`. */
  format?: 'text' | 'mermaid';
}

/** Draws a tree, a node, or an agent with the state of each of its nodes. */
export function drawTree(subject: Drawable, options: DrawOptions = {}): string {
  checkOptions('drawTree', options, ['format']);
  const { format = 'text' } = options;
  if (format !== 'text' && format !== 'mermaid') refuse('drawTree: format', "'text' or 'mermaid'", format);
  return (format === 'text' ? drawText : drawMermaid)(figureOf(subject));
}
