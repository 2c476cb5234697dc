// A file holds a sequence of groups, each a sequence of the same few actions.

/** The names of the actions. With its sequence, a group has ten nodes. */
export const ACTIONS = Array.from({ length: 9 }, (_, index) => `Step${index}`);

/** Loads a file whose actions call `act` with their index and succeed. Returns what runs the tree once. */
export type LoadAdapter = (text: string, act: (action: number) => void) => () => void;

interface Syntax {
  action(name: string): string;
  sequence(children: string[]): string;
  file(root: string): string;
}

const jsonSequence = (children: string[]) =>
  `{ "type": "sequence", "children": [\n${children.join(',\n')}\n] }`;

/** How each format writes the tree. */
export const SYNTAXES: Readonly<Record<string, Syntax>> = {
  JSON: {
    action: (name) => `{ "type": "call", "node": "${name}" }`,
    sequence: jsonSequence,
    file: (root) => `{ "format": "rx-behavior-tree/tree", "version": 1, "root": ${root} }`,
  },
  XML: {
    action: (name) => `<${name}/>`,
    sequence: (children) => `<Sequence>\n${children.join('\n')}\n</Sequence>`,
    file: (root) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${root}</BehaviorTree></root>`,
  },
  MDSL: {
    action: (name) => `action [${name}]`,
    sequence: (children) => `sequence {\n${children.join('\n')}\n}`,
    file: (root) => `root { ${root} }`,
  },
  'mistreevous JSON': {
    action: (name) => `{ "type": "action", "call": "${name}" }`,
    sequence: jsonSequence,
    file: (root) => `{ "type": "root", "child": ${root} }`,
  },
};

/** The text of a file with so many groups. */
export const writeFile = ({ action, sequence, file }: Syntax, groups: number): string =>
  file(sequence(new Array<string>(groups).fill(sequence(ACTIONS.map(action)))));
