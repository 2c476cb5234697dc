import type { SpawnOptions } from '../api/world.js';
import type { Values } from '../api/blackboard.js';
import { checkObject, checkOptions, refuse } from '../support/checks.js';
import { LiveAgent } from './agent.js';
import { Binding } from './binding.js';
import type { Engine } from './engine.js';
import { checkEvaluation } from './evaluation.js';
import { takeControl } from './routes/effect.js';
import { joinBoards } from './sharing.js';
import type { Layout } from './tree/layout.js';

const OPTIONS = ['id', 'blackboard', 'shared', 'self', 'evaluation', 'start'];

/** Makes an agent. If anything is wrong with the options, the world stays as it was. */
export function spawn(engine: Engine, layout: Layout, options: SpawnOptions<Values, unknown>): LiveAgent {
  checkOptions('spawn', options, OPTIONS);
  const { blackboard, shared, self, evaluation = 'events', start = true } = options;
  const id = options.id ?? freeNumber(engine);
  if (id === options.id) checkId(engine, id);

  const agent = new LiveAgent(bindingOf(engine, layout), freshSlots(layout), engine.serials, id, self);
  checkEvaluation(agent, evaluation);
  if (!engine.usesRoutes) takeControl(agent);
  if (shared !== undefined) joinBoards(agent, shared);
  if (blackboard !== undefined) fill(agent, blackboard);
  engine.serials++;
  engine.agents.add(agent);
  if (engine.tap) engine.batch(() => engine.tap!.input(agent, 'spawn'));
  if (evaluation !== 'events') agent.evaluation = evaluation;
  if (start) agent.start();
  return agent;
}

/** What a tree's agents have in common in a world. */
export function bindingOf(engine: Engine, layout: Layout): Binding {
  let binding = engine.bindings.get(layout);
  if (binding === undefined) engine.bindings.set(layout, (binding = new Binding(engine, layout)));
  return binding;
}

/** The slots of an agent that has not started. */
export function freshSlots(layout: Layout): unknown[] {
  const slots = layout.template.slice();
  for (const key of layout.copiedKeys) slots[key.slot] = key.freshDefault();
  return slots;
}

function freeNumber(engine: Engine): number {
  while (engine.agents.has(++engine.autoIds));
  return engine.autoIds;
}

function checkId(engine: Engine, id: unknown): void {
  if (typeof id !== 'string') refuse('spawn: id', 'a string', id);
  if (engine.agents.has(id))
    throw new Error(`There is already an agent "${id}". Destroy it, or choose another id.`);
}

function fill(agent: LiveAgent, values: Values): void {
  checkObject('spawn: blackboard', values);
  // V8 reads `values[name]` in this kind of loop without looking the name up.
  for (const name in values) {
    if (!Object.prototype.hasOwnProperty.call(values, name)) continue;
    const key = agent.blackboard.space.writable(name);
    const cell = agent.cellOf(key);
    if (cell) throw new Error(`Key "${name}" of ${agent.label} lives on ${cell.owner.label}. Set it there.`);
    agent.slots[key.slot] = values[name];
  }
}
