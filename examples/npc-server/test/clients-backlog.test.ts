import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { test } from 'node:test';
import { WebSocket, WebSocketServer } from 'ws';
import { GuardedSocket } from '../src/rooms/guarded-socket.js';
import { LIMITS } from '../src/rooms/limits.js';

// A zone would take minutes to fill the system's own buffers, so this test writes to the socket itself.
test('what waits for a client that never reads stays bounded', { timeout: 20_000 }, async (t) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, WebSocket: GuardedSocket });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  t.after(() => {
    client.terminate();
    server.close();
  });
  const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  client.pause();

  const dropped = once(socket, 'dropped');
  const chunk = Buffer.alloc(64 * 1024);
  for (let n = 0; n < 1000; n++) socket.send(chunk);

  assert.ok(socket.bufferedAmount < LIMITS.backlogBytes + 2 * chunk.length);
  assert.deepEqual(await dropped, ['not reading']);
  await once(socket, 'close');
});
