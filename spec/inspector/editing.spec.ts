import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';
import { connect, serve, until } from './support.js';

const textOf = (more: object) =>
  JSON.stringify({ format: 'rx-behavior-tree/tree', version: 1, ...more }, null, 2);
const nodes = { walk: bt.action({}), sing: bt.action({}) };

/** A game whose file a view has open. `files` are by their paths from the tree's folder. */
async function editing(files: Record<string, string>, prepare = (_folder: string) => {}) {
  const folder = join(mkdtempSync(join(tmpdir(), 'trees-')), 'trees');
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  prepare(folder);
  const file = join(folder, 'main.json');
  const read = (path = file) => readFileSync(path, 'utf8');
  const world = bt.createWorld({ clock: 'manual' });
  const tree = loadTree(read(), { nodes, file, resolve: read });
  const agent = world.spawn(tree);
  const onReload = jest.fn();
  const server = await serve(world, { edit: [{ file, tree, options: { nodes }, onReload }] });
  const view = await connect(server.url);
  view.send({ is: 'open', file });
  await view.next('project');
  const latest = () => view.all('project').at(-1);
  async function ask(request) {
    const count = view.all('project').length;
    view.send(request);
    return until(() => view.all('project')[count]);
  }
  const edit = (texts, more = {}) =>
    ask({ is: 'edit', base: latest().revision, revision: String(Math.random()), texts, ...more });
  const doing = () => agent.active.at(-1)!.name;
  return { world, tree, folder, file, read, agent, onReload, server, view, latest, ask, edit, doing };
}

const WALK = textOf({ root: 'walk' });
const SING = textOf({ root: 'sing' });

test('a valid edit reaches the live agents and the host, and the disk only on a save', async () => {
  const { file, folder, read, edit, ask, doing, onReload } = await editing(
    { 'main.json': `\uFEFF${WALK}` },
    (at) => chmodSync(join(at, 'main.json'), 0o640),
  );
  expect(await edit({ [file]: SING })).toMatchObject({ files: [{ isSaved: false }] });
  expect([doing(), read(), onReload.mock.lastCall[0].name]).toEqual(['sing', `\uFEFF${WALK}`, 'tree']);
  await ask({ is: 'save' });
  expect([read(), statSync(file).mode & 0o777, readdirSync(folder)]).toEqual([
    `\uFEFF${SING}`,
    0o640,
    ['main.json'],
  ]);
});

test('an invalid edit leaves the old tree running, is not saved, and waits for the next view', async () => {
  const { file, read, edit, ask, doing, view, server } = await editing({ 'main.json': WALK });
  const faulty = textOf({ root: 'sign' });
  expect((await edit({ [file]: faulty })).problems).toMatchObject([
    { line: 4, message: expect.stringContaining('"sing"') },
  ]);
  await ask({ is: 'save' });
  await view.next('notice', (it) => /Nothing was saved/.test(it.text));
  expect([doing(), read()]).toEqual(['walk', WALK]);
  const next = await connect(server.url);
  next.send({ is: 'open', file });
  expect((await next.next('project')).texts).toEqual({ [file]: faulty });
});

test('a change on disk is followed, and one that meets an edit overwrites nothing', async () => {
  const { file, read, edit, ask, doing, latest, view } = await editing({ 'main.json': WALK });
  writeFileSync(file, `${SING}\n`);
  await until(() => latest().texts[file] === `${SING}\n`);
  expect(doing()).toBe('sing');
  await edit({ [file]: WALK });
  writeFileSync(file, `// Theirs\n${SING}`);
  await ask({ is: 'save' });
  await view.next('notice', (it) => /has changed on disk/.test(it.text));
  expect([read(), latest().texts[file], latest().files[0].isInConflict]).toEqual([
    `// Theirs\n${SING}`,
    WALK,
    true,
  ]);
  view.send({ is: 'revert' });
  await until(() => latest().texts[file].startsWith('// Theirs'));
});

test('an edit that builds on an old text is refused', async () => {
  const { file, edit, doing } = await editing({ 'main.json': WALK });
  await edit({ [file]: SING }, { base: 'old' });
  expect(doing()).toBe('walk');
});

test('an edit after the world has been destroyed is a problem, and no crash', async () => {
  const { world, file, edit } = await editing({ 'main.json': WALK });
  world.destroy();
  expect((await edit({ [file]: SING })).problems).toMatchObject([
    { message: expect.stringContaining('destroyed') },
  ]);
});

test("the game's own tree stays until there is an edit, which also reaches agents spawned from it later", async () => {
  const { world, tree, file, edit, onReload } = await editing({ 'main.json': WALK });
  expect(onReload).not.toHaveBeenCalled();
  await edit({ [file]: `${WALK} ` });
  const late = world.spawn(tree);
  await edit({ [file]: SING });
  expect(late.active.at(-1)!.name).toBe('sing');
});

test('a renamed key keeps its value in live agents', async () => {
  const { file, edit, agent } = await editing({
    'main.json': textOf({ blackboard: { hp: 1 }, root: 'walk' }),
  });
  agent.blackboard.set('hp', 7);
  await edit({ [file]: textOf({ blackboard: { health: 1 }, root: 'walk' }) }, { renamed: ['hp', 'health'] });
  expect(agent.blackboard.get('health')).toBe(7);
});

test('only the file and its includes within its folder are written, and an edit has no other file read', async () => {
  const part = (name) => textOf({ subtrees: { [name]: 'walk' } });
  const main = (...include) => textOf({ include, root: 'walk' });
  const files = {
    'main.json': main('near.json', '../far.json', 'link.json'),
    'near.json': part('a'),
    '../far.json': part('b'),
    '../linked.json': part('c'),
    'other.json': part('d'),
  };
  const { folder, file, edit, latest, view } = await editing(files, (at) =>
    symlinkSync('../linked.json', join(at, 'link.json')),
  );
  expect(latest().files.map(({ isWritable }) => isWritable)).toEqual([true, true, false, false]);
  for (const name of ['../far.json', 'link.json', 'other.json', 'new.json']) {
    await edit({ [join(folder, name)]: SING });
    await view.next('notice', (it) => it.text.startsWith(join(folder, name)));
  }
  const { texts, problems } = await edit({ [file]: main('other.json') });
  expect([Object.keys(texts).length, problems.length, existsSync(join(folder, 'new.json'))]).toEqual([
    4,
    1,
    false,
  ]);
});

test('a server that was not asked to edit opens no file', async () => {
  const view = await connect((await serve(bt.createWorld({ clock: 'manual' }))).url);
  view.send({ is: 'open', file: 'package.json' });
  await view.next('notice', (it) => /not one of the files/.test(it.text));
  view.send({ is: 'save' });
  await view.next('notice', (it) => /No file is open/.test(it.text));
});
