import { inspect } from 'node:util';
import type { NodeSpec, Scenario } from './scenario.js';
import type { Entry, Turn } from './trace.js';

const MAX_TRACE_LINES = Number(process.env.PROPERTY_LINES ?? 120);

const inline = (data: object) =>
  Object.keys(data).length ? inspect(data, { depth: null, breakLength: Infinity, compact: true }) : '';

/** The lines of an indented tree. */
export function printNode({ role, name, options, mounted, children }: NodeSpec, indent: string): string[] {
  const line = `${indent}${role ? `${role}: ` : ''}${name} ${inline(options)}${mounted ? ` (mounted by a ${mounted})` : ''}`;
  return [line, ...children.flatMap((child) => printNode(child, `${indent}  `))];
}

function printInput({ do: action, ...details }: { do: string }): string {
  const words = Object.values(details).map((it) => (typeof it === 'object' ? inline(it!) : it));
  return [action, ...words].join(' ');
}

function printEntry(entry: Entry): string {
  if (entry.type === 'event') return `${entry.node} ${entry.state} ${entry.outcome ?? ''}`;
  if (entry.type === 'heard') return `${entry.node} of ${entry.message}`;
  if (entry.type === 'took') return `(${entry.node} took ${entry.item})`;
  return `(${entry.node} ${entry.type} ${'phase' in entry ? entry.phase : entry.message})`;
}

/** A scenario as an indented tree and a script. */
export function printScenario({ setup, tree, script }: Scenario<{ do: string }>): string {
  return [
    `setup: ${inline(setup)}`,
    'tree:',
    ...printNode(tree, '  '),
    `script: ${['start', ...script.map(printInput)].join(', ')}`,
  ].join('\n');
}

/** The last lines of a trace, without the frames in which nothing happened. */
export function printTurns(turns: Turn[]): string {
  return turns
    .filter((turn) => turn.input.do !== 'advance' || turn.entries.length > 0 || turn === turns.at(-1))
    .flatMap(({ input, entries, after }) => [
      `${printInput(input)} (until ${after.time} ms)`,
      // An event that was heard in full is printed once.
      ...entries
        .filter(({ type }) => type !== 'event' || !entries.some((it) => it.type === 'heard'))
        .map((entry) => `    ${printEntry(entry)}`),
    ])
    .slice(-MAX_TRACE_LINES)
    .join('\n');
}
