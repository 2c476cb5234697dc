import { FILE } from './file.js';
import { TYPES } from './table.js';
import { DEFINITIONS, text } from './values.js';

/** The JSON Schema of a tree file, which `npm run generate` writes to tree.schema.json. */
export function treeSchema(): object {
  const types = Object.entries(TYPES);
  const typed = {
    type: 'object',
    required: ['type'],
    properties: {
      type: { anyOf: types.map(([name, { summary }]) => ({ const: name, description: summary })) },
    },
    allOf: types.map(([name, { shape }]) => ({
      if: { required: ['type'], properties: { type: { const: name } } },
      then: shape.schema,
    })),
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A tree file of rx-behavior-tree',
    ...FILE.schema,
    definitions: {
      node: { anyOf: [{ ...text.schema, description: 'A node that the host supplies.' }, typed] },
      ...Object.fromEntries(Object.entries(DEFINITIONS).map(([name, { schema }]) => [name, schema])),
    },
  };
}
