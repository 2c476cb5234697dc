import type { Values } from '../../api/blackboard.js';
import type { Context } from '../../api/nodes.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import type { NodeDefinition } from '../../tree/definition.js';
import { EMPTY } from '../../tree/slots.js';
import { AgentFlag } from '../agent-flags.js';
import type { AgentState } from '../agent-state.js';
import { openNodes } from '../children.js';
import { Flag } from '../flags.js';
import type { WorkResult } from '../interceptor.js';
import type { Steps } from './results.js';
import { newestScript, Script, scriptsOf } from './script.js';
import { isCleanUp, isUnwinding } from './task.js';
import type { AnyHook, Task } from './task.js';

// A node's scripts outlast the work that began them: they are suspended, resumed and stopped by further work. To the
// rest of the runtime, and to a recording, each of those is one more call of a hook.

/** What `runScripts` returns if there are any to run. */
export const SCRIPTS = Object.freeze({});

/** The scripts of all of an agent's nodes that are not over. */
export const allScriptsOf = (agent: AgentState): Script[] =>
  agent.flags & AgentFlag.HasScripts ? openNodes(agent).flatMap((node) => scriptsOf(agent, node)) : [];

/** Gives a node a script. Unless `work` is undefined, the task now waits for it. */
export function addScript(task: Task, work: NodeDefinition | Steps | undefined): Script {
  const { agent, owner } = task;
  const script = new Script(task, work);
  linkScript(script);
  agent.engine.interceptor?.input(agent, { script: owner });
  agent.update(owner, 0, Flag.HasScript);
  if (work !== undefined) awaitScript(task, script);
  return script;
}

/** Makes a script the newest of its node. Each time the list has doubled, those that are over are dropped. */
export function linkScript(script: Script): void {
  const { agent, owner } = script.ctx;
  script.older = newestScript(agent, owner);
  script.room = (script.older?.room ?? 1) - 1;
  if (script.room < 0) dropFinished(script);
  agent.slots[owner.scriptSlot] = script;
  agent.flags |= AgentFlag.HasScripts;
}

function dropFinished(newest: Script): void {
  const others = scriptsOf(newest.ctx.agent, newest.ctx.owner);
  [...others, newest].forEach((script, at) => (script.older = others[at - 1]));
  newest.room = others.length;
}

/** Has a task do its work by a script. */
export function awaitScript(task: Task, script: Script): void {
  script.task = task;
  if (task !== script.ctx) script.ctx.more.successor = task;
  task.hook = runScripts;
  task.script = script;
}

/** The hook of work that scripts do. */
export const runScripts: AnyHook = (ctx: Context<Values, unknown, unknown>) => {
  const task = ctx as Task;
  if (task.script || isCleanUp(task.phase)) return SCRIPTS as never;
  const script = scriptsOf(task.agent, task.owner).find(({ state }) => state === 'suspended');
  // It is the node's `run` work, and its scripts belonged to other work.
  if (script === undefined) return (task.hook = task.owner.phases!.run as AnyHook)(ctx);
  awaitScript(task, script);
  script.resume();
  return SCRIPTS as never;
};

/** Does the work of a task whose hook is `runScripts`. */
export function goOnWithScripts(task: Task): WorkResult {
  return isUnwinding(task) ? unwind(task) : (task.script?.proceed() ?? 'success');
}

/** Only a script of `run` work is kept through a suspension, as other work in flight is cut short (L8, L9). */
function unwind(task: Task): WorkResult {
  const { agent, owner, phase } = task;
  const cause = agent.more.causes?.get(owner);
  for (let script = newestScript(agent, owner); script; script = script.older) {
    if (script.state === 'over') continue;
    const isKept = phase === 'suspend' && script.ctx.phase === 'run' && script.task !== undefined;
    if (script.task !== task) {
      awaitScript(task, script);
      if (!isKept) script.stop(cause);
      else if (script.state === 'running') script.suspend(cause);
    }
    const result = script.proceed();
    if (result !== 'success') return result;
  }
  return 'success';
}

/** Ends whatever is left of the scripts of a node that is about to be done. */
export function abortScripts(agent: AgentState, node: CompiledNode): void {
  for (let script = newestScript(agent, node); script; script = script.older)
    if (script.state !== 'over') script.abort(undefined);
  agent.slots[node.scriptSlot] = EMPTY;
}
