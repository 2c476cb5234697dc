import { file, linesOf, rxbt, xml } from './support.js';

const run = (text: string, ...args: string[]) => rxbt('run', file('tree', text), ...args);
const timeline = async (text: string, ...args: string[]) => linesOf((await run(text, ...args)).out);

describe('rxbt run', () => {
  it('lets each stub succeed after the default duration', async () => {
    expect(await timeline(xml('<Sequence><A/><B/></Sequence>'), '--duration', '250')).toEqual([
      '0 A started',
      '250 A success',
      '250 B started',
      '500 B success',
      '500 The tree ended: success.',
    ]);
  });

  it('gives a stub its results in turn, and then keeps to the last', async () => {
    const tree = xml('<RetryUntilSuccessful num_attempts="3"><A/></RetryUntilSuccessful>');
    const { code, out } = await run(tree, '--leaf', 'A=FAILURE:10,failure:5');
    expect(code).toBe(0);
    expect(linesOf(out).filter((line) => !line.endsWith('started'))).toEqual([
      '10 A failure',
      '15 A failure',
      '20 A failure',
      '20 The tree ended: failure.',
    ]);
  });

  it('writes keys at their exact times', async () => {
    const tree = xml('<Sequence><Patrol _while="!alarm"/><Flee/></Sequence>');
    expect(
      await timeline(tree, '--set', 'alarm=false', '--set', '550:alarm=true', '--leaf', 'Patrol=running'),
    ).toEqual([
      '0 set alarm = false',
      '0 Patrol started',
      '550 set alarm = true',
      '550 Patrol stopped',
      '550 Flee started',
      '1550 Flee success',
      '1550 The tree ended: success.',
    ]);
  });

  it("changes a guard's method at a time", async () => {
    const lines = await timeline('root { action [Go] while(IsFit) }', '--leaf', '300:IsFit=failure');
    expect(lines).toEqual(['0 Go started', '300 Go stopped', '300 The tree ended: failure.']);
  });

  it('shows every state by path with --all', async () => {
    expect(await timeline(xml('<Inverter><A/></Inverter>'), '--all')).toContainEqual(
      expect.stringMatching(/^1000 .+\/A done\(success\)$/),
    );
  });

  it('ends at --for', async () => {
    const lines = await timeline(xml('<A/>'), '--leaf', 'A=running', '--for', '250');
    expect(lines).toEqual(['0 A started', '250 The tree is still running.']);
  });

  it('ends at --max-lines, even within one instant', async () => {
    const tree = xml('<Repeat num_cycles="2000000000"><A/></Repeat>');
    const lines = await timeline(tree, '--duration', '0', '--max-lines', '2');
    expect(lines).toEqual(['0 A started', '0 A success', '0 The run is cut short: --max-lines is 2.']);
  });

  it('exits 1 if the tree reports an error', async () => {
    const result = await run(xml('<Script code="a := b + 1"/>'));
    expect(result).toMatchObject({ code: 1, err: expect.stringContaining('tree: error at 0 ms: ') });
    expect(result.err).toMatch(/\nnote: Use --set for keys that have no value: (a, b|b, a)\.\n$/);
  });

  it.each([
    ['--set 5:alram=1', 'Did you mean "alarm"?'],
    ['--set alarm', 'Write it like 500:alarm=true.'],
    ['--set 5s:alarm=1', 'milliseconds'],
    ['--set alarm={a', 'not JSON'],
    ['--set 70000:alarm=1', 'Raise --for.'],
    ['--leaf Patorl=failure', 'Did you mean "Patrol"?'],
    ['--leaf Patrol=fail', 'success, failure or running'],
    ['--leaf IsFit=failure,success', 'is a condition'],
    ['--frame 0', 'raise --frame'],
    ['--for 1000000000000', 'Lower --for'],
  ])('refuses %s before anything runs', async (args, message) => {
    const tree = xml('<Sequence><Condition ID="IsFit"/><Patrol _while="!alarm"/></Sequence>');
    expect(await run(tree, ...args.split(' '))).toEqual({
      code: 2,
      out: '',
      err: expect.stringContaining(message),
    });
  });
});

it('a dry run goes on past a script that reads the output of a stub', async () => {
  const body = '<Sequence><Measure out="{size}"/><ScriptCondition code="size > 0"/></Sequence>';
  const { code, out } = await rxbt('run', file('a.xml', xml(body)));
  expect([code, out]).toEqual([0, expect.stringContaining('The tree ended: success.')]);
});
