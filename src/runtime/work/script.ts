import { FAILURE, RUNNING } from '../../api/events.js';
import type { Cause } from '../../api/events.js';
import { isStream, isThenable } from '../../support/streams.js';
import { Failure, hasThrown, Thrown } from '../../support/values.js';
import { NO_SLOT } from '../../tree/compiled-node.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import { NodeDefinition } from '../../tree/definition.js';
import { EMPTY } from '../../tree/slots.js';
import type { AgentState } from '../agent-state.js';
import { abortedAround, markCleanUp } from '../errors.js';
import type { WorkResult } from '../interceptor.js';
import type { Mount } from '../mount.js';
import { AsyncStep } from './async-step.js';
import { checkYielded, finalResultOf, isScript } from './results.js';
import type { Ending, Steps } from './results.js';
import { isCleanUp, isUnwinding } from './task.js';
import type { Task } from './task.js';

/** After so many steps with no frame or timer between them, it waits for a frame, as a loop does (T3). */
const MAX_STEPS = 1000;

/** In place of a step's value: the step is still under way. */
const PENDING = Symbol('pending');

/** A generator that a hook has returned, or a single node. It takes one step at a time (L10). */
export class Script {
  /** The task through which the node waits for this script, if it does. */
  task: Task | undefined = undefined;
  state: 'running' | 'suspended' | 'stopping' | 'over' = 'running';
  hasFinishedStep = false;
  mount: Mount | undefined = undefined;
  /** The next of its node's scripts. */
  older: Script | undefined = undefined;
  /** How many more can be added before that list is cleared of scripts that are over. */
  room = 0;
  private pending: AsyncStep | undefined = undefined;
  /** What the last step gave, or the next step if that has yet to begin. */
  private value: unknown = undefined;
  private hasNextStep = false;
  private waitsForFrame = false;
  /** The generator is to be told to return, so that its `finally` blocks run. */
  private mustReturn = false;
  private isAborted = false;
  /** What was last thrown into the generator for a failed step, and that failure. */
  private thrownIn: [Error, Failure] | undefined = undefined;
  private tick = -1;
  private stepsInTick = 0;
  private steps: Steps | undefined = undefined;

  constructor(
    readonly ctx: Task,
    work: NodeDefinition | Steps | undefined,
  ) {
    this.hasNextStep = work instanceof NodeDefinition;
    if (work instanceof NodeDefinition) this.value = work;
    else this.steps = work;
  }

  /** Whether its step has ended, and it has yet to go on from there. */
  get hasEndedStep(): boolean {
    return this.pending?.isOver ?? this.mount?.closed ?? false;
  }

  /** Runs steps until one has to wait, and returns the state of the work. */
  proceed(): WorkResult {
    if (this.state === 'suspended') return this.mount?.isDoneOrSuspended === false ? 'waiting' : 'success';
    const { agent, owner } = this.ctx;
    this.isAborted ||= abortedAround(agent, owner) !== undefined;
    for (;;) {
      if (this.hasNextStep) {
        if (this.isOutOfSteps()) return this.isAborted ? this.end('success') : 'frame';
        this.begin(this.value);
        if (this.waitsForFrame && !this.isAborted) return 'frame';
      }
      const value = this.takeValue();
      if (value === PENDING && !this.isAborted) return this.earlyResult() ?? 'waiting';
      if (value === PENDING) this.abortStep();
      else if (this.steps === undefined) return this.end(this.mustReturn ? 'success' : endingOf(value));
      else this.advance(this.steps, value);
    }
  }

  /** The result of its last step, if that ended just as the script was suspended. */
  get heldResult(): Mount['result'] {
    const { state, steps, mount, value } = this;
    if (state !== 'suspended' || steps !== undefined) return undefined;
    if (mount !== undefined) return mount.closed ? mount.result : undefined;
    return value === 'success' || value instanceof Failure ? value : undefined;
  }

  /** Makes it a suspended script that ends with this result when it is resumed. */
  holdResult(result: 'success' | Failure): void {
    this.state = 'suspended';
    this.value = result;
  }

  /** Takes a node that is under way as its step. */
  adopt(mount: Mount, state = this.state): void {
    this.mount = mount;
    this.state = state;
    this.mustReturn ||= state === 'stopping' && this.steps === undefined && this.value === undefined;
    mount.script = this;
  }

  onMountVisited(mount: Mount): void {
    if (mount.closed && this.task === undefined) this.state = 'over';
    else if (this.state === 'suspended' ? mount.isDoneOrSuspended : mount.closed || this.earlyResult())
      this.waitingTask?.agent.onStep(this.task!);
  }

  /** Only an abort or a deadline cancels clean-up. Other work is kept, and its node unwinds the script. */
  onCancel(task: Task): void {
    const { agent, owner } = task;
    if (!isCleanUp(task.phase)) return;
    for (const script of scriptsOf(agent, owner).reverse())
      if (script.task === task || isUnwinding(task)) script.abort(agent.more.causes?.get(owner));
  }

  /** A Promise or an Observable goes on meanwhile, and its value waits. */
  suspend(cause: Cause | undefined): void {
    this.state = 'suspended';
    this.mount?.command('suspend', cause);
  }

  resume(): void {
    this.state = 'running';
    this.mount?.command('resume');
  }

  /** Ends the step that is under way. What the `finally` blocks then yield has a new `signal`. */
  stop(cause: Cause | undefined): void {
    this.state = 'stopping';
    this.cancelStep();
    this.mount?.command(abortedAround(this.ctx.agent, this.ctx.owner) ? 'abort' : 'stop', cause);
  }

  /** Ends it now. Its `finally` blocks run as far as they can without waiting (L6). */
  abort(cause: Cause | undefined): void {
    this.isAborted = true;
    if (this.state !== 'stopping') this.cancelStep();
    this.state = 'stopping';
    this.mount?.command('abort', cause);
    const result = this.proceed();
    if (hasThrown(result)) this.ctx.report(result.error);
  }

  /** Drops it, and runs none of its code. */
  discard(): void {
    this.steps = undefined;
    this.state = 'stopping';
    if (this.mount) this.mount.script = undefined;
    this.cancelStep();
    this.end('success');
  }

  /** Its task, if that waits to be told of a step's end. */
  private get waitingTask(): Task | undefined {
    const { task } = this;
    return task?.isAwaited && task.list === undefined ? task : undefined;
  }

  private isOutOfSteps(): boolean {
    const { lastTick } = this.ctx.agent.engine.clock;
    if (lastTick !== this.tick) this.stepsInTick = 0;
    this.tick = lastTick;
    return ++this.stepsInTick > MAX_STEPS;
  }

  private begin(step: unknown): void {
    const { ctx } = this;
    this.hasNextStep = false;
    this.waitsForFrame = step === RUNNING;
    try {
      if (step instanceof NodeDefinition) {
        // Skipped whole, since a partly run clean-up can do more harm than none.
        if (this.isAborted && step.waits) return this.abortStep();
        this.adopt(ctx.agent.engine.mount(ctx, step));
        this.mount!.command('start');
      } else if (isThenable(step) || isStream(step)) {
        this.follow(step);
      } else if (!this.waitsForFrame) {
        if (this.steps) checkYielded(step);
        const result = finalResultOf(step);
        if (hasThrown(result)) this.value = result;
      }
    } catch (error) {
      this.value = new Thrown(error);
    }
  }

  private follow(step: ConstructorParameters<typeof AsyncStep>[1]): void {
    const { agent } = this.ctx;
    this.pending = new AsyncStep(this.ctx, step);
    this.pending.onEnd = () =>
      agent.whenRunning(() => this.waitingTask && agent.onResult(this.task!, 'step'));
  }

  private takeValue(): unknown {
    const { mount, pending } = this;
    if (mount ? !mount.closed : pending ? !pending.isOver : this.waitsForFrame && this.isAborted)
      return PENDING;
    const value = mount ? mount.result : pending ? this.ctx.meaningOf(pending.value) : this.value;
    if ((mount ?? pending) || this.waitsForFrame) this.hasFinishedStep = true;
    mount?.release();
    this.mount = this.pending = this.value = undefined;
    this.waitsForFrame = false;
    return value;
  }

  /** The result of a last step counts before that has stopped, so that a slow stop changes no outcome (L7). */
  private earlyResult(): Ending | undefined {
    return this.steps === undefined && this.state === 'running' && this.ctx.phase === 'run'
      ? this.mount?.result
      : undefined;
  }

  /** Runs the generator up to its next step. The generator's return value is its last step. */
  private advance(steps: Steps, value: unknown): void {
    try {
      const next = this.mustReturn ? steps.return(undefined) : this.send(steps, value);
      this.mustReturn = false;
      this.value = next.value;
      if (next.done) this.steps = isScript(next.value) && 'next' in next.value ? next.value : undefined;
      this.hasNextStep = !(next.done && this.steps);
    } catch (error) {
      this.mustReturn = false;
      this.steps = undefined;
      this.value = error === this.thrownIn?.[0] ? this.thrownIn![1] : new Thrown(error);
    }
  }

  private send(steps: Steps, value: unknown): IteratorResult<unknown> {
    if (hasThrown(value)) return steps.throw(value.error);
    if (value !== false && value !== FAILURE && !(value instanceof Failure)) return steps.next(value);
    const failure = value instanceof Failure ? value : new Failure(undefined);
    const error = new Error(
      failure.message ?? 'The step has failed.',
      failure.error && { cause: failure.error.error },
    );
    this.thrownIn = [error, failure];
    return steps.throw(error);
  }

  private cancelStep(): void {
    const { more } = this.ctx;
    this.mustReturn = true;
    this.hasNextStep = this.waitsForFrame = false;
    this.pending?.cancel();
    more.cancellation?.abort();
    more.cancellation = undefined;
  }

  private abortStep(): void {
    markCleanUp(this.ctx.agent, this.ctx.owner, 'cancelled');
    this.cancelStep();
    this.mount?.command('abort');
  }

  private end(result: Ending): Ending {
    if (this.state === 'stopping') this.ctx.more.wasCancelled = this.ctx.more.isOver = true;
    this.state = 'over';
    return result;
  }
}

/** The first in the list of an open node's scripts. */
export function newestScript(agent: AgentState, { scriptSlot }: CompiledNode): Script | undefined {
  const script = scriptSlot === NO_SLOT ? EMPTY : agent.slots[scriptSlot];
  return script === EMPTY ? undefined : (script as Script);
}

/** The scripts of an open node that are not over, oldest first. */
export function scriptsOf(agent: AgentState, node: CompiledNode): Script[] {
  const scripts: Script[] = [];
  for (let script = newestScript(agent, node); script; script = script.older)
    if (script.state !== 'over') scripts.push(script);
  return scripts.reverse();
}

const endingOf = (value: unknown): Ending => (hasThrown(value) ? value : finalResultOf(value));
