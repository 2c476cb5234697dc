import { Subject } from 'rxjs';
import { Comparison } from '../../examples/village/game/comparison.js';
import { GREEN, POSTS, STOOLS, distance } from '../../examples/village/game/map.js';
import { BAKER, STONE, Village } from '../../examples/village/game/village.js';

const FRAME = 20;

/** A village whose player is out of sight. Guard 0 starts on patrol, and guard 1 thirsty. */
function setUp(index = 0) {
  const village = new Village();
  const { world } = village;
  const { agent, body } = village.guards[index];
  const errors = [];
  world.errors$.subscribe((error) => errors.push(error));
  const placePlayer = (place) => {
    village.player.strike('stand', world.now);
    village.player.goal = place;
  };
  placePlayer({ x: -1000, y: -1000 });
  const play = (ms) => {
    for (let time = 0; time < ms; time += FRAME) world.advance(FRAME);
    expect(errors).toEqual([]);
  };
  const until = (node, state = 'running') => {
    for (let time = 0; time < 60_000 && agent.node(node).state !== state; time += FRAME) play(FRAME);
    expect(agent.node(node).state).toBe(state);
  };
  const throwAt = (paces) => {
    const { x, y } = body.at(world.now + STONE.flight);
    village.throwStone({ x: x + (x < GREEN.x ? paces : -paces), y });
  };
  return { village, world, agent, body, play, until, throwAt, placePlayer };
}

describe('a village guard', () => {
  it('walks his route in order, with no work for any frame', () => {
    const { agent, body, world, play } = setUp();
    const posts = [];
    agent.blackboard.select('post').subscribe((post) => posts.push(post));
    play(14_000);
    expect(posts).toEqual(body.route.slice(0, 3));
    expect(world.stats()).toMatchObject({ frameWork: 0, polledGuards: 0 });
  });

  it("hears a stone although another guard's noises are no list", () => {
    const { village, world, agent, throwAt } = setUp(1);
    const errors = [];
    world.errors$.subscribe(({ message }) => errors.push(message));
    village.guards[0].body.at = village.guards[1].body.at.bind(village.guards[1].body);
    village.guards[0].agent.blackboard.set('noises', 5 as any);
    throwAt(20);
    world.advance(STONE.flight + FRAME);
    expect(agent.blackboard.get('heard')).not.toBeNull();
    expect(errors).toContainEqual(expect.stringContaining('noises'));
  });

  it('weighs a faint noise and dismisses it without breaking step', () => {
    const { agent, body, play, throwAt } = setUp();
    const disturbances = [];
    agent.node('walk to post').subscribe((event) => disturbances.push(event));
    throwAt(220);
    play(1000);
    expect(body.thought.is).toBe('weighing');
    play(1000);
    expect(body.thought.is).toBe('unmoved');
    expect(disturbances).toEqual([]);
  });

  it('investigates a loud noise, then goes on to the post that he was making for', () => {
    const { village, agent, body, world, play, until, throwAt } = setUp();
    until('keep watch');
    until('walk to post');
    const post = agent.blackboard.get('post');
    expect(post).toBe(body.route[1]);
    throwAt(60);
    until('look about');
    expect(agent.node('patrol').state).toBe('suspended');
    expect(distance(body.at(world.now), agent.blackboard.get('clue'))).toBeLessThan(25);
    until('patrol');
    play(FRAME);
    expect(body.goal).toEqual(body.beside(POSTS[post]));
    expect(village.watch.get('alarm')).toBeNull();
  });

  it('alarms every guard when he finds the player, until the alarm is over', () => {
    const { village, body, world, play, until, throwAt, placePlayer } = setUp();
    throwAt(40);
    until('look about');
    placePlayer(body.at(world.now));
    until('answer alarm');
    play(3000);
    const answers = () => village.guards.map(({ agent }) => agent.node('answer alarm').state);
    expect(answers()).toEqual(Array(6).fill('running'));
    play(6100);
    expect(answers()).toEqual(Array(6).fill('done'));
  });

  it('stays on the map, with an error, if the alarm is edited into something that is no place', () => {
    const { village, world, body } = setUp();
    const failures = [];
    world.errors$.subscribe((error) => failures.push(error.message));
    village.watch.set('alarm', true as never);
    world.advance(1000);
    expect(failures[0]).toContain('A place needs the numbers x and y.');
    expect(distance(body.at(world.now), GREEN)).toBeLessThan(GREEN.radiusX);
  });

  it('drinks on the stool that he has claimed, and then goes back on patrol', () => {
    const { agent, body, world, until } = setUp(1);
    until('drink');
    expect(distance(body.at(world.now), agent.blackboard.get('stool'))).toBeCloseTo(0);
    until('patrol');
    expect(agent.blackboard.get('thirsty')).toBe(false);
  });

  it.each(['sit down', 'drink'])('stands up and pays first, if the alarm comes during "%s"', (pose) => {
    const { village, body, play, until } = setUp(1);
    until(pose);
    village.watch.set('alarm', POSTS.bridge);
    const poses = new Set();
    for (let time = 0; time < 4000; time += FRAME) {
      poses.add(body.pose);
      play(FRAME);
    }
    poses.delete(pose);
    expect([...poses]).toEqual(['stand up', 'pay', 'shout', 'run']);
  });

  it.each([
    [0, 'keep watch', 'startled'],
    [1, 'drink', 'unmoved'],
  ])('is harder to rouse at the pub (guard %i, during "%s", is %s)', (index, node, verdict) => {
    const { body, play, until, throwAt } = setUp(index);
    until(node);
    throwAt(110);
    play(1700);
    expect(body.thought.is).toBe(verdict);
  });
});

describe('the stools', () => {
  const makeThirsty = (village) =>
    village.guards.forEach(({ agent }) => agent.blackboard.set('thirsty', true));
  const taken = (world) => [...world.agents.values()].flatMap((agent) => agent.blackboard.get('stool') ?? []);

  it('go to one guard each, while the others patrol until their turn', () => {
    const { village, world, play } = setUp();
    const drinkers = new Set();
    world.events({ node: 'refreshed', state: 'done' }).subscribe(({ agentId }) => drinkers.add(agentId));
    makeThirsty(village);
    expect(new Set(taken(world))).toEqual(new Set(STOOLS));
    expect(village.guards.filter(({ agent }) => agent.node('patrol').state === 'running')).toHaveLength(2);
    play(50_000);
    expect(drinkers.size).toBe(6);
  });

  it('are neither lost nor doubled by 10,000 thirsty guards, an alarm, or their dismissal', () => {
    const { village, world, play } = setUp();
    const expectEachOnce = () => {
      const stools = [...taken(world), ...village.pub.get('stools')];
      expect([stools.length, new Set(stools)]).toEqual([STOOLS.length, new Set(STOOLS)]);
    };
    village.setCrowd(10_000);
    makeThirsty(village);
    play(20_000);
    expect(taken(world)).toHaveLength(STOOLS.length);
    village.watch.set('alarm', POSTS.bridge);
    play(4000);
    expect(taken(world)).toEqual([]);
    expectEachOnce();
    play(6000);
    village.setCrowd(6);
    play(4000);
    expectEachOnce();
  }, 30_000);
});

describe('the baker', () => {
  function watchBaker(guards: number) {
    const { village, world, play } = setUp();
    const steps = [];
    village.setCrowd(guards);
    world.agents
      .get(BAKER)
      .events$.subscribe(({ node, outcome }) => outcome === 'success' && steps.push(node.name));
    const done = (...names) => steps.filter((name) => names.includes(name));
    return { village, play, done };
  }

  it('bakes, sells, drinks and goes home, day after day', () => {
    const { play, done } = watchBaker(0);
    play(62_000);
    expect(done('bake', 'sell', 'drink', 'walk home')).toEqual([
      'bake',
      'sell',
      'drink',
      'walk home',
      'bake',
    ]);
  });

  it('goes home without a beer if no stool is free', () => {
    const { village, play, done } = watchBaker(0);
    village.pub.set('stools', []);
    play(40_000);
    expect(done('sell', 'drink', 'walk home')).toEqual(['sell', 'walk home']);
  });

  it('stands still during an alarm, and then goes on with her day where she left it', () => {
    const { village, play, done } = watchBaker(0);
    play(8000);
    village.watch.set('alarm', POSTS.bridge);
    play(8000);
    expect(village.baker.pose).toBe('look');
    play(18_000);
    expect(done('bake', 'sell')).toEqual(['bake', 'sell']);
  });
});

describe('the village crowd', () => {
  it('grows and shrinks', () => {
    const { village, world, play } = setUp();
    for (const size of [300, 6]) {
      village.setCrowd(size);
      play(1000);
      expect(world.agents.size).toBe(size + 1);
    }
  });

  it('behaves the same under both evaluations', () => {
    const [events, frame] = (['events', 'frame'] as const).map((evaluation) => {
      const { village, world, play, throwAt, placePlayer } = setUp();
      const trace = [];
      village.setCrowd(20);
      village.setEvaluation(evaluation);
      world.events$.subscribe(({ time, agentId, node, state }) =>
        trace.push(`${time} ${agentId} ${node.path} ${state}`),
      );
      placePlayer(POSTS.bakery);
      throwAt(30);
      play(40_000);
      return trace;
    });
    expect(events.join()).toContain('answer alarm');
    expect(frame).toEqual(events);
  });

  it('takes turns at both evaluations while it is timed, but only once it is raised', () => {
    const { village, world } = setUp();
    const comparison = new Comparison(village);
    const deltas$ = new Subject<number>();
    world.drive(deltas$.pipe(comparison.measure()));
    const frames = (count) => Array.from({ length: count }, () => deltas$.next(16));
    frames(100);
    expect(comparison.mean('frame')).toBeUndefined();
    village.setCrowd(20);
    comparison.restart();
    frames(45);
    expect(village.guards.map(({ agent }) => agent.evaluation)).toEqual(Array(20).fill('frame'));
    expect(comparison.mean('events')).toBeGreaterThan(0);
    expect(comparison.mean('frame')).toBeGreaterThan(0);
  });
});
