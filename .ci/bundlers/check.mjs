// Bundles every entry point for a browser with four bundlers, and runs each bundle. Any warning is a failure.
// It runs in a folder in which the package and these bundlers are installed.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import vm from 'node:vm';

const require = createRequire(import.meta.url);
const entry = path.resolve('entry.js');

writeFileSync(
  entry,
  `import { action, createWorld } from 'rx-behavior-tree';
import { loadJsonTree, loadTree } from 'rx-behavior-tree/formats';
import { mountInspector } from 'rx-behavior-tree/inspector';
import { restore, snapshot } from 'rx-behavior-tree/persistence';
import { leaf } from 'rx-behavior-tree/testing';

const nodes = { Go: action({}) };
const trees = [
  loadJsonTree('{ "format": "rx-behavior-tree/tree", "version": 1, "root": "Go" }', { nodes, name: 'json' }),
  loadTree('<root><BehaviorTree ID="xml"><Go/></BehaviorTree></root>', { nodes }),
  loadTree('root { action [Go] }', { nodes, name: 'mdsl' }),
];
const world = createWorld({ clock: 'manual' });
for (const tree of trees) world.spawn(tree);
const states = [...restore(snapshot(world), { trees, clock: 'manual' }).agents.values()].map((agent) => agent.state);
globalThis.result = [...states, typeof mountInspector, typeof leaf].join();
`,
);

const bundlers = {
  async esbuild() {
    const options = { entryPoints: [entry], bundle: true, write: false, conditions: ['production'] };
    const { outputFiles, warnings } = await require('esbuild').build(options);
    return [outputFiles[0].text, warnings];
  },
  async vite() {
    const { build, createLogger } = await import('vite');
    const warnings = [];
    const warn = (message) => warnings.push(message);
    const [{ output }] = await build({
      configFile: false,
      customLogger: { ...createLogger('error'), warn, warnOnce: warn },
      build: { write: false, lib: { entry, name: 'app', formats: ['iife'] } },
    });
    return [output[0].code, warnings];
  },
  async webpack() {
    // The size of a bundle of everything is no fault.
    const options = { mode: 'production', entry, performance: false, output: { publicPath: '' } };
    const { errors, warnings } = (await promisify(require('webpack'))(options)).toJson();
    return [readFileSync('dist/main.js', 'utf8'), [...errors, ...warnings]];
  },
  async metro() {
    const metro = require('metro');
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    const config = metro.mergeConfig(await metro.loadConfig(), {
      reporter: { update: () => {} },
      cacheStores: [],
      transformer: { getTransformOptions: () => ({ transform: { experimentalImportSupport: true } }) },
      resolver: { useWatchman: false, unstable_conditionNames: ['react-native'] },
    });
    const { code } = await metro.runBuild(config, { entry, platform: 'android', minify: false });
    return [code, warnings];
  },
};

for (const [name, bundle] of Object.entries(bundlers)) {
  const [code, warnings] = await bundle();
  assert.deepEqual(warnings, [], `${name} warns`);
  const page = { console, performance, setTimeout, clearTimeout };
  vm.runInNewContext(`self = globalThis; ${code}`, page);
  assert.equal(page.result, 'running,running,running,function,function', name);
  console.log(`ok ${name}`);
}
