import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { Crowd } from './crowd.js';
import { assertAlike } from './invariants/alike.js';
import { Player } from './player.js';
import type { Scenario } from './scenario.js';

jest.setTimeout(NO_TIMEOUT);

/** Plays one life after another in one world, so that the later ones find routes, and stray from them. */
class Dynasty extends Player {
  async playLives(script: Scenario['script']) {
    const record = this.probe.record.bind(this.probe);
    this.probe.record = (entry) => {
      record(entry);
      const states = [...this.names].map((name) => this.agent.node(name));
      const message = states.map(({ state, outcome }) => outcome ?? state).join(' ');
      if (entry.type === 'began') record({ type: 'heard', node: 'the states', message });
    };
    const without = (every: number) => script.filter((_, index) => index % every !== every - 1);
    const lives = [script, script, without(3), without(2), script, script, without(5)];
    for (const [life, steps] of lives.entries()) {
      if (life > 0) this.spawn(life > 3);
      await this.play({ do: 'start' });
      for (const step of steps) await this.play(step);
      await this.play({ do: 'destroy' });
    }
    return this.turns;
  }

  protected override hearEvents() {
    this.agent.events$.subscribe(({ node, error, ...event }) =>
      this.probe.record({ type: 'heard', node: node.name, message: `${JSON.stringify(event)} ${error}` }),
    );
  }
}

test('an agent that follows routes does just what the laws would have it do', () =>
  forAllScenarios(60, async ({ setup, tree, script }) => {
    const played = (routes: boolean) =>
      new Dynasty({ setup: { ...setup, routes }, tree }, false).playLives(script);
    assertAlike({ routes: await played(true), 'no routes': await played(false) }, () => true);
  }));

test('a crowd does the same with routes as without, whatever its agents do to each other in mid-reaction', () =>
  forAllScenarios(40, async ({ setup, tree, script }) => {
    const played = (routes: boolean) => new Crowd({ setup: { ...setup, routes }, tree }).playAll(script);
    assertAlike({ routes: await played(true), 'no routes': await played(false) }, () => true);
  }));
