import { Client } from '@colyseus/sdk';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { positionAt, VIEW_RADIUS, ZONE_SIZE } from '../src/game/index.js';
import { matchmake, metric, startServer, Visitor } from './clients-support.js';
import { until } from './support/harness.js';

test('a client', { timeout: 120_000 }, async (t) => {
  const server = await startServer(t);

  await t.test('is sent only the NPCs near it, each with a start, a goal and their times', async () => {
    const visitor = await Visitor.join(server, 'zone-1');
    const entered = visitor.heard.flatMap((message) => (message.type === 'enter' ? [message] : []));
    assert.ok(entered.length < 500);
    for (const { npc, now } of entered) {
      const { x, y } = positionAt(npc.path, now);
      assert.ok(Math.hypot(x - ZONE_SIZE / 2, y - ZONE_SIZE / 2) <= VIEW_RADIUS * 1.5, `${npc.id} is near`);
      assert.deepEqual(Object.keys(npc.path).sort(), ['end', 'from', 'start', 'to']);
    }
  });

  await t.test('loses sight of the NPCs that it walks away from, and cannot ask them', async () => {
    const visitor = await Visitor.join(server);
    const seen = [...visitor.inView];
    visitor.room.send('move', { x: 10, y: 10 });
    await until(() => seen.every((id) => !visitor.inView.has(id)), 'the NPCs are out of view');
    assert.deepEqual(await visitor.ask(seen[0]), {
      type: 'refused',
      npcId: seen[0],
      requestId: 1,
      reason: 'out of reach',
    });
  });

  await t.test('has its question queued and answered, and nobody else hears the answer', async () => {
    const [asker, bystander] = [await Visitor.join(server), await Visitor.join(server)];
    assert.equal((await asker.ask()).type, 'queued');
    await until(() => asker.heard.some(({ type }) => type === 'reply'), 'the reply comes');
    assert.deepEqual(
      bystander.heard.filter((message) => 'requestId' in message),
      [],
    );
  });

  await t.test('can neither create a room nor pass it options', async () => {
    const client = new Client(server.url);
    await assert.rejects(client.create('zone', { zone: 'zone-0' }), /may only join/);
    await assert.rejects(client.joinOrCreate('zone', { zone: 'zone-0' }), /may only join/);
    await assert.rejects(client.join('zone', { zone: 'zone-2' }), /from zone-0 to zone-1/);
    await assert.rejects(client.join('zone', { zone: 'zone-0', host: {} }), /alone/);
    await assert.rejects(client.join('zone'), /alone/);
    assert.equal(await metric(server, 'npc_zones'), 2);
  });

  await t.test('is refused a join that is too large or not JSON', async () => {
    assert.equal(
      (await matchmake(server, 'join/zone', JSON.stringify({ zone: 'x'.repeat(2000) }))).status,
      413,
    );
    assert.equal((await matchmake(server, 'join/zone', '{"zone":')).status, 400);
  });

  await t.test('finds the health of the process, and its metrics', async () => {
    const response = await fetch(`${server.url}/health`);
    assert.deepEqual(
      [response.status, await response.json()],
      [200, { status: 'ok', zones: 2, problems: {} }],
    );
    // A few may be between the two zones.
    assert.ok(Math.abs((await metric(server, 'npc_agents')) - 2000) < 20);
    assert.equal(await metric(server, 'npc_errors_total'), 0);
    assert.equal(await metric(server, 'npc_frame_work'), 0);
    assert.equal(await metric(server, 'npc_connections'), 4);
    assert.ok((await metric(server, 'npc_switches_total')) > 0);
  });

  await t.test('gets the page, and every script that it names, from the server itself', async () => {
    const page = await (await fetch(server.url)).text();
    const scripts = [...page.matchAll(/src="([^"]+)"/g)].map(([, path]) => path);
    assert.deepEqual(scripts, ['sdk/colyseus.js', 'main.js']);
    for (const path of scripts) {
      const response = await fetch(`${server.url}/${path}`);
      assert.match(await response.text(), /Colyseus/);
    }
  });
});
