import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The core, lowest first. A folder imports only from its own layer and those before it. */
const LAYERS = [
  ['support', 'api'],
  ['time'],
  ['blackboard'],
  ['tree'],
  ['runtime'],
  ['world'],
  ['claims'],
  ['access'],
];

/** The folders that are built on the core, each with the others that it may use. */
const ENTRIES = {
  testing: [],
  persistence: [],
  formats: [],
  inspector: ['persistence', 'formats'],
  cli: ['persistence', 'formats', 'inspector'],
};

const NODE_ONLY = ['src/cli/**', 'src/inspector/server/**'];
const NO_NODE = {
  regex: `^(node:|(${builtinModules.join('|')})$)`,
  message: 'This code also runs in browsers.',
};

const restrict = (scope, ...patterns) => ({
  ...scope,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** Lets a folder import only these paths of the rest of src/. The way out of it differs with a file's depth. */
function confine(folder, allowed) {
  const message = `Imports run one way. Outside itself, ${folder}/ may import only ${allowed.join(', ')}`;
  return [1, 2, 3, 4].flatMap((depth) => {
    const files = `src/${folder}/${'*/'.repeat(depth - 1)}*.{ts,tsx}`;
    const pattern = { regex: `^(\\.\\./){${depth}}(?!${allowed.join('|')})`, message };
    return [
      restrict({ files: [files] }, pattern),
      restrict({ files: [files], ignores: NODE_ONLY }, pattern, NO_NODE),
    ];
  });
}

const coreRules = LAYERS.flatMap((layer, level) =>
  layer.flatMap((folder) => {
    const allowed = LAYERS.slice(0, level + 1)
      .flat()
      .map((name) => `${name}/`);
    return confine(folder, allowed);
  }),
);

const entryRules = Object.entries(ENTRIES).flatMap(([folder, others]) => {
  const allowed = ['index.js', 'internal.js', ...others.map((name) => `${name}/index.js`)];
  return confine(folder, allowed);
});

export default defineConfig(
  globalIgnores(['**/dist/', 'coverage/', '.ci/snippets/']),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      'no-eval': 'error',
      'no-new-func': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
    },
  },
  coreRules,
  // Nodes are written against the contract, and know nothing of the runtime.
  confine('nodes', ['support/', 'api/', 'tree/']),
  // A claim is a node that needs the runtime.
  confine('claims', [
    'nodes/',
    ...LAYERS.slice(0, -2)
      .flat()
      .map((name) => `${name}/`),
  ]),
  entryRules,
  restrict({ files: ['src/*.ts'] }, NO_NODE, {
    regex: `^\\./(${Object.keys(ENTRIES).join('|')})/`,
    message: 'The core imports no entry.',
  }),
  {
    files: ['**/*.{js,cjs}'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    // Tests play the part of plain JavaScript callers.
    files: ['spec/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
);
