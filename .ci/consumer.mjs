// Run by check-package.sh in a project that has installed the package.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import * as imported from 'rx-behavior-tree';

const require = createRequire(import.meta.url);
const required = require('rx-behavior-tree');

for (const bt of [imported, required]) {
  const log = [];
  const tree = bt.defineTree(
    { alarm: false },
    bt.selector([
      bt.when(
        (bb) => bb.alarm,
        bt.action(() => void log.push('fight')),
      ),
      bt.lifecycle({ stop: bt.sequence([bt.wait(100), bt.action(() => void log.push('stand up'))]) }),
    ]),
  );
  const world = bt.createWorld({ clock: 'manual' });
  const agent = world.spawn(tree);
  agent.blackboard.set('alarm', true);
  world.advance(100);
  assert.deepEqual(log, ['stand up', 'fight']);
  assert.equal(agent.outcome, 'success');
}

// Every entry loads both ways, and both ways give the same copy.
for (const entry of Object.keys(require('rx-behavior-tree/package.json').exports)) {
  if (entry.endsWith('.json')) {
    assert.ok(require(`rx-behavior-tree${entry.slice(1)}`));
    continue;
  }
  const specifier = `rx-behavior-tree${entry.slice(1)}`;
  const namespace = await import(specifier);
  for (const [name, value] of Object.entries(require(specifier))) assert.equal(namespace[name], value, name);
}

// The inspector's page is inside the package, with the licences of what it bundles.
const inspector = await require('rx-behavior-tree/inspector').serveInspector(required.createWorld());
const script = await (await fetch(inspector.url.replace('/?', '/page.js?'))).text();
assert.match(script, /\/\*! preact [^]*Permission is hereby granted/);
await inspector.close();
