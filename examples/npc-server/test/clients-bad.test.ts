import { CloseCode, Protocol } from '@colyseus/core';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, type Offence } from '../src/rooms/limits.js';
import { bareSocket, matchmake, metric, startServer, Visitor } from './clients-support.js';
import { until } from './support/harness.js';

const INVALID: [string, string, unknown, string][] = [
  ['no body', 'move', undefined, 'invalid move: body'],
  ['text for a number', 'move', { x: '1', y: 1 }, 'invalid move: x'],
  ['NaN', 'move', { x: 1, y: NaN }, 'invalid move: y'],
  ['a place outside the zone', 'move', { x: 1e9, y: 1 }, 'invalid move: x'],
  ['a long extra field', 'move', { x: 1, y: 1, ['z'.repeat(500)]: 1 }, `invalid move: ${'z'.repeat(40)}`],
  ['an unknown topic', 'request', { npcId: 'a', requestId: 1, topic: 'gold' }, 'invalid request: topic'],
  ['an unknown type', 'fly', {}, 'unknown message type'],
  ['a type too long for a close reason', 'x'.repeat(100), {}, 'unknown message type'],
  ['a type that every object has', 'constructor', {}, 'unknown message type'],
];

test('a bad client', { timeout: 120_000 }, async (t) => {
  const server = await startServer(t);
  const bystander = await Visitor.join(server);
  const dropped = (reason: Offence) => metric(server, `npc_clients_dropped_total{reason="${reason}"}`);

  // Slowly, since scrapes count against the limit on HTTP requests.
  const bystanderIsAlone = () =>
    until(
      async () => (await sleep(200, await metric(server, 'npc_connections'))) === 1,
      'it has gone',
      15_000,
    );

  /** Checks that the offence is counted once, that its socket goes, and that the bystander is still served. */
  const isDropped = (title: string, offence: Offence, misbehave: () => Promise<unknown>) =>
    t.test(`is dropped for ${title}`, async () => {
      const before = await dropped(offence);
      await misbehave();
      await bystanderIsAlone();
      assert.equal(await dropped(offence), before + 1);
      await bystander.ask();
    });

  await isDropped('invalid messages, and told what was wrong', 'invalid', async () => {
    const { room, closed } = await Visitor.join(server);
    room.send('move', null);
    room.send('move', null);
    assert.deepEqual(await closed, { code: 1008, reason: 'invalid move: body' });
  });

  await t.test('is told the cause for each kind of invalid message', async () => {
    await Promise.all(
      INVALID.map(async ([title, type, body, reason]) => {
        const { room, closed } = await Visitor.join(server);
        room.send(type, body);
        assert.deepEqual(await closed, { code: 1008, reason }, title);
      }),
    );
    await bystander.ask();
  });

  await isDropped('an oversized message', 'oversized', async () => {
    const { room, closed } = await Visitor.join(server);
    room.send('move', 'x'.repeat(LIMITS.messageBytes));
    assert.equal((await closed).code, 1009);
  });

  await isDropped('a flood of valid messages', 'flooding', async () => {
    const { room, closed } = await Visitor.join(server);
    for (let n = 0; n < 5000; n++) room.send('move', { x: n % 400, y: 200 });
    assert.deepEqual(await closed, { code: 1008, reason: 'flooding' });
  });

  await isDropped('a flood of pings', 'flooding', async () => {
    const socket = await bareSocket(server);
    socket.ping();
    await once(socket, 'pong');
    for (let n = 0; n < 1000; n++) socket.ping();
    assert.equal((await once(socket, 'close'))[0], 1008);
  });

  await isDropped('never acknowledging its join', 'not reading', async () =>
    once(await bareSocket(server), 'close'),
  );

  await t.test('that stops reading is cut off', async () => {
    const socket = await bareSocket(server);
    socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
    socket.pause();
    await bystander.ask();
    await bystanderIsAlone();
    await bystander.ask();
    socket.terminate();
  });

  await t.test('is cut off for empty and truncated frames', async () => {
    const codes = [Protocol.ROOM_DATA, Protocol.ROOM_DATA_BYTES, Protocol.ROOM_REQUEST];
    const tails = [
      [],
      [0xdb],
      [0xdb, 0xff, 0xff, 0xff, 0x7f],
      [0xcb],
      [0xa1, 0x61, 0xdd, 0x01, 0xff, 0xff, 0xff],
    ];
    const frames = [[], ...codes.flatMap((code) => tails.map((tail) => [code, ...tail]))];
    await Promise.all(
      frames.map(async (frame) => {
        const socket = await bareSocket(server);
        socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
        socket.send(Uint8Array.from(frame));
        const [code] = await once(socket, 'close');
        assert.ok([1008, CloseCode.WITH_ERROR].includes(code), `frame ${frame} is closed with ${code}`);
      }),
    );
    await bystander.ask();
  });

  await t.test('is refused an upgrade to anything but a room', async () => {
    const headers = {
      connection: 'upgrade',
      upgrade: 'websocket',
      'sec-websocket-version': '13',
      'sec-websocket-key': `${'A'.repeat(22)}==`,
    };
    for (const path of ['/', '*']) {
      const [response] = await once(request(server.url, { path, headers }).end(), 'response');
      assert.equal(response.resume().statusCode, 404);
    }
  });

  await t.test('cannot lock a zone with seats that it never takes', async () => {
    for (let n = 0; n <= LIMITS.playersPerZone; n++)
      await (await matchmake(server, 'join/zone', '{"zone":"zone-0"}')).text();
    await Visitor.join(server);
  });

  await t.test('has its HTTP requests limited, while health and play go on', async () => {
    await until(async () => {
      const responses = await Promise.all(
        Array.from({ length: 100 }, () => fetch(`${server.url}/world.json`, { method: 'HEAD' })),
      );
      return responses.some(({ status }) => status === 429);
    }, 'one is refused');
    assert.equal((await fetch(`${server.url}/health`)).status, 200);
    await bystander.ask();
  });
});
