import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { file, rxbt, xml } from './support.js';

const root = join(__dirname, '../..');

describe('rxbt', () => {
  it('prints its help and its version on stdout', async () => {
    const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    expect(await rxbt('--version')).toEqual({ code: 0, out: `${version}\n`, err: '' });
    expect(await rxbt('--help')).toEqual({
      code: 0,
      out: expect.stringMatching(/check[^]*draw[^]*run/),
      err: '',
    });
  });

  it.each([
    [[], 'Usage: rxbt'],
    [['chekc'], 'Did you mean check?'],
    [['check'], 'missing required argument'],
    [['draw', 'a.xml', '--format', 'svg'], 'text, mermaid'],
    [['draw', 'absent.xml'], 'Cannot read absent.xml: no such file or directory.'],
  ])('exits 2 for %j', async (args, message) => {
    expect(await rxbt(...args)).toEqual({ code: 2, out: '', err: expect.stringContaining(message) });
  });

  it('refuses a folder and an oversized file, also as includes', async () => {
    const huge = file('huge.xml', '');
    truncateSync(huge, 11 * 2 ** 20);
    expect(await rxbt('check', huge)).toMatchObject({
      code: 2,
      err: expect.stringContaining('larger than 10 MB'),
    });
    expect(await rxbt('check', dirname(huge))).toMatchObject({
      code: 2,
      err: expect.stringContaining('a folder'),
    });
    const including = await rxbt('check', file('a.xml', xml('<Go/>', '<include path="huge.xml"/>')));
    expect(including).toMatchObject({ code: 1, err: expect.stringMatching(/^a\.xml:1:.*larger than 10 MB/) });
  });

  it.each(['check', 'draw', 'run'])('%s spells out control characters in names', async (command) => {
    const { out } = await rxbt(command, file('odd.xml', xml('<Action ID="a\u009b2Jb\u202e"/>')));
    expect(out).toContain('a\\u009b2Jb\\u202e');
    expect(out).not.toMatch(/[\u009b\u202e]/);
  });

  it('draws a file as text or Mermaid, and nothing of a file with errors', async () => {
    const path = file('a.mdsl', 'root { sequence { action [Go] wait [5] } }');
    expect((await rxbt('draw', path)).out).toMatch(/├─ Go \(action\)\n *└─ wait\n$/);
    expect((await rxbt('draw', path, '--format', 'mermaid')).out).toMatch(
      /^flowchart TD\n[^]*"Go<br>action"/,
    );
    expect(await rxbt('draw', file('b.mdsl', 'root {'))).toMatchObject({ code: 1, out: '' });
  });

  it('as a process, keeps its exit code and says nothing of a closed pipe', async () => {
    const args = ['check', file('a.xml', xml('<Go/>')), 'absent.xml'];
    const child = spawn(
      process.execPath,
      [require.resolve('ts-node/dist/bin.js'), 'src/cli/bin.ts', ...args],
      {
        cwd: root,
      },
    );
    child.stdout.destroy();
    let err = '';
    child.stderr.on('data', (chunk) => (err += chunk));
    const [code] = await once(child, 'close');
    expect({ code, err }).toEqual({
      code: 2,
      err: 'error: Cannot read absent.xml: no such file or directory.\n',
    });
  }, 120_000);
});
