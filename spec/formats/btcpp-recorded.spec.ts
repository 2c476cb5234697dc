import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile } from 'rx-behavior-tree/formats';
import { stub } from './btcpp-support';

const FOLDER = join(__dirname, '../../../shared/formats');
const isThere = existsSync(FOLDER);
const read = (path) => readFileSync(path, 'utf8');

function spawn(tree) {
  const world = bt.createWorld({ clock: 'manual' });
  const errors: unknown[] = [];
  world.errors$.subscribe((error) => errors.push(error));
  return { world, errors, agent: world.spawn<any, any>(tree) };
}

function play({ xml, leaves, blackboard }) {
  const calls: string[] = [];
  const active = new Set<string>();
  const leaf = (name: string, results) => {
    if (results[0] === 'hold')
      return bt.action({ init: () => void active.add(name), stop: () => void active.delete(name) });
    let count = 0;
    return bt.action(() => (calls.push(name), results[count++ % results.length] === 'success'));
  };
  const nodes = Object.fromEntries(
    Object.entries(leaves).map(([name, results]) => [name, leaf(name, results)]),
  );
  return { calls, active, ...spawn(loadTree(xml, { nodes, blackboard })) };
}

if (!isThere) it.skip(`needs the recorded results and real files in ${FOLDER}`, () => {});
else {
  const cases = read(join(FOLDER, 'btcpp-cases.jsonl'))
    .trim()
    .split('\n')
    .map((line, index) => ({ line: index + 1, ...JSON.parse(line) }));

  describe('results recorded from BehaviorTree.CPP', () => {
    it.each(cases.filter(({ kind }) => kind === 'flow'))(
      'line $line calls the same leaves and ends alike',
      (given) => {
        const { agent, calls, errors } = play(given);
        expect({ calls, outcome: agent.outcome, blackboard: { ...agent.blackboard.values } }).toEqual(
          given.expected,
        );
        expect(errors).toEqual([]);
      },
    );

    it.each(cases.filter(({ kind }) => kind === 'reactive'))(
      'line $line reacts alike, with no frame',
      (given) => {
        const { agent, active, errors } = play(given);
        const seen = [[...active].sort()];
        for (const [key, value] of given.writes) {
          agent.blackboard.set(key, value);
          seen.push([...active].sort());
        }
        expect(seen).toEqual(given.expected.active.map((names) => [...names].sort()));
        expect(errors).toEqual([]);
      },
    );
  });

  describe('real files', () => {
    const corpus = join(FOLDER, 'corpus');
    const files = (readdirSync(corpus, { recursive: true }) as string[]).filter((name) =>
      /\.(xml|btproj)$/.test(name),
    );

    it.each(files)('%s loads with stubs', (name) => {
      const file = join(corpus, name);
      const { kind, tree, errors } = readTreeFile(read(file), { file, resolve: read }, stub);
      expect(errors).toEqual([]);
      expect(kind).toBe(
        name.endsWith('.btproj') ? 'project' : name.endsWith('_nodes.xml') ? 'palette' : 'tree',
      );
      expect(tree !== undefined).toBe(kind === 'tree');
    });

    function navigate(drive) {
      const log: string[] = [];
      const note = (text) => bt.action(({ now }) => void log.push(`${text} ${now}`));
      const recover = (text) => bt.sequence([note(text), bt.wait(100)]);
      const nodes = {
        ComputePathToPose: note('plan'),
        FollowPath: drive,
        ClearEntireCostmap: ({ service_name }) => note(`clear-${String(service_name).split('_')[0]}`),
        Spin: recover('spin'),
        Wait: recover('wait'),
        BackUp: recover('back'),
        GoalUpdated: bt.condition(() => false),
        IsGoalNearby: bt.condition(() => false),
      };
      const text = read(join(corpus, 'navigation2/navigate_to_pose_w_replanning_and_recovery.xml'));
      const { world, agent, errors } = spawn(readTreeFile(text, { nodes }, () => bt.action(() => true)).tree);
      for (let frame = 0; frame < 500; frame++) world.advance(16);
      expect(errors).toEqual([]);
      return { log, outcome: agent.outcome };
    }

    it("Nav2's default tree replans once a second while it drives", () => {
      expect(navigate(bt.wait(3500))).toEqual({
        log: ['plan 0', 'plan 1000', 'plan 2000', 'plan 3000'],
        outcome: 'success',
      });
    });

    it("Nav2's default tree goes through its recoveries in order, and gives up after six", () => {
      const { log, outcome } = navigate(bt.forceFailure(bt.wait(50)));
      const attempt = 'plan clear-local';
      const clear = 'clear-local clear-global';
      const steps = [clear, 'spin', 'wait', 'back', clear, 'spin'].map(
        (recovery) => `${attempt} ${recovery}`,
      );
      expect(log.map((entry) => entry.split(' ')[0]).join(' ')).toBe([...steps, attempt].join(' '));
      expect(outcome).toBe('failure');
    });
  });
}
