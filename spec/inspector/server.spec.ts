import { once } from 'node:events';
import { get } from 'node:http';
import { createWorld } from 'rx-behavior-tree';
import { mountInspector } from 'rx-behavior-tree/inspector';
import { connect, serve, watched } from './support.js';

const world = createWorld({ clock: 'manual' });

async function load(url, headers = {}) {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return {
    status: response.statusCode,
    headers: response.headers,
    body: (await response.toArray()).join(''),
  };
}

test('the page is on loopback, under a policy that lets it load nothing from elsewhere', async () => {
  const { url } = await serve(world);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  const page = await load(url);
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/);
  const script = await load(new URL(/src="(.*)"/.exec(page.body)![1], url));
  expect([script.status, script.body.includes('new WebSocket')]).toEqual([200, true]);
  expect((await load(url, { host: `localhost:${new URL(url).port}` })).status).toBe(200);
  expect((await load(url.replace('/?', '/other?'))).status).toBe(404);
}, 20_000);

test.each<[string, (url: string) => string, object]>([
  ['no token', (url) => url.split('?')[0], {}],
  ['a wrong token', (url) => url.replace(/=.*/, `=${'x'.repeat(32)}`), {}],
  ['a token of as many letters but more bytes', (url) => url.replace(/.$/, '%C3%A9'), {}],
  ['another Host', (url) => url, { host: 'game.example' }],
  ['another Origin', (url) => url, { origin: 'http://game.example' }],
  ['the Origin of a sandboxed page', (url) => url, { origin: 'null' }],
])('a request with %s gets neither the page nor the socket', async (_, change, headers) => {
  const url = change((await serve(world)).url);
  expect((await load(url, headers)).status).toBe(403);
  await expect(connect(url, { headers })).rejects.toThrow('403');
});

test('the page itself may open the socket', async () => {
  const { url } = await serve(world, { title: 'Village' });
  const view = await connect(url, { origin: new URL(url).origin });
  expect(await view.next('status')).toMatchObject({ title: 'Village', isLive: true });
});

test.each([
  '{',
  'null',
  '{"is":"constructor"}',
  '{"is":"watch"}',
  '{"is":"list","query":"","offset":0,"limit":1e9}',
])('the request %s gets a notice', async (text) => {
  const { view } = await watched();
  view.socket.send(text);
  expect((await view.next('notice')).text).toMatch(/^Bad request/);
});

test('a request that is too large ends its connection alone', async () => {
  const { view, server } = await watched();
  view.send({ is: 'watch', id: 'x'.repeat(2 ** 20) });
  expect((await once(view.socket, 'close'))[0]).toBe(1009);
  await (await connect(server.url)).watch('ann');
});

test('a seventeenth view is refused', async () => {
  const { url } = await serve(world);
  for (let n = 0; n < 16; n++) await connect(url);
  await expect(connect(url)).rejects.toThrow('503');
});

test('a port that is taken is an error, and closing frees it', async () => {
  const first = await serve(world);
  const port = Number(new URL(first.url).port);
  await expect(serve(world, { port })).rejects.toThrow(/cannot start.*EADDRINUSE/);
  await first.close();
  expect((await serve(world, { port })).url).toContain(`:${port}/`);
});

test('wrong arguments are refused by name', async () => {
  await expect(serve({})).rejects.toThrow('must be a world');
  await expect(serve(world, { prot: 1 })).rejects.toThrow('Did you mean "port"?');
  await expect(serve(world, { host: '' })).rejects.toThrow('host must be');
  expect(() => mountInspector(world, null as any)).toThrow('must be an element');
});
