import type { Phase } from '../../index.js';
import type {
  AgentHandle,
  Change,
  CompiledGuard,
  CompiledNode,
  GuardResult,
  Input,
  Interceptor,
  Key,
  Store,
  Transition,
  Trigger,
  WorkResult,
  WorldAccess,
} from '../../internal.js';
import type { LogSegment } from './log-segment.js';

/** One recorder, as the interceptor sees it. */
export interface SegmentOwner {
  readonly segments: readonly LogSegment[];
  /** Drops a segment that has grown too large. */
  trim(): void;
  /** Something has happened to an agent that a log cannot express, so the recording begins anew. */
  reshaped(agent: AgentHandle): void;
  settled(): void;
  fail(error: unknown): void;
}

/** Passes all that happens in a world to its recorders. Whatever goes wrong in one never reaches the game. */
export class RecordingInterceptor implements Interceptor {
  private recorders: readonly SegmentOwner[] = [];

  private constructor(private readonly world: WorldAccess) {}

  static of(world: WorldAccess): RecordingInterceptor {
    const interceptor = (world.interceptor ??= new RecordingInterceptor(world));
    if (interceptor instanceof RecordingInterceptor) return interceptor;
    throw new Error('A replay cannot be recorded.');
  }

  add(recorder: SegmentOwner): void {
    this.recorders = [...this.recorders, recorder];
  }

  remove(recorder: SegmentOwner): void {
    this.recorders = this.recorders.filter((other) => other !== recorder);
    if (this.recorders.length === 0) this.world.interceptor = undefined;
  }

  wrote(store: Store, key: Key, change: Change, isByTree: boolean): void {
    this.eachSegment((segment) => segment.wrote(store, key, change, isByTree));
  }

  input(agent: AgentHandle, input: Input): void {
    this.eachSegment((segment) => segment.input(agent, input));
  }

  visit(agent: AgentHandle, by?: Trigger): void {
    this.eachSegment((segment) => segment.visit(agent, by));
  }

  event(agent: AgentHandle, node: CompiledNode, event: Transition): void {
    this.eachSegment((segment) => segment.event(agent, node, event));
  }

  work(
    agent: AgentHandle,
    node: CompiledNode,
    phase: Phase,
    isRepeat: boolean,
    call: () => WorkResult,
  ): WorkResult {
    const takers = this.eachSegment((segment) => segment.work(agent, node, phase, isRepeat));
    const result = call();
    for (const take of takers) take?.(result);
    return result;
  }

  duration(agent: AgentHandle, _node: CompiledNode, call: () => number): number {
    const takers = this.eachSegment((segment) => segment.duration(agent));
    let time: number;
    try {
      time = call();
    } catch (error) {
      for (const take of takers) take?.(error, true);
      throw error;
    }
    for (const take of takers) take?.(time, false);
    return time;
  }

  guard(
    agent: AgentHandle,
    guard: CompiledGuard,
    last: GuardResult,
    isWritten: boolean,
    call: () => GuardResult,
  ): GuardResult {
    const result = call();
    this.eachSegment((segment) => segment.guard(agent, guard, { result, last, isWritten }));
    return result;
  }

  flushed(): void {}

  settled(): void {
    this.eachRecorder((recorder) => recorder.settled());
  }

  moved(agent: AgentHandle): void {
    this.reshaped(agent);
  }

  rewound(): void {
    this.world.agents.forEach((agent) => this.reshaped(agent));
  }

  reshaped(agent: AgentHandle): void {
    this.eachRecorder((recorder) => recorder.reshaped(agent));
  }

  private eachSegment<T>(note: (segment: LogSegment) => T): T[] {
    const results: T[] = [];
    this.eachRecorder((recorder) => {
      for (const segment of recorder.segments) results.push(note(segment));
      recorder.trim();
    });
    return results;
  }

  private eachRecorder(tell: (recorder: SegmentOwner) => void): void {
    for (const recorder of this.recorders) {
      try {
        tell(recorder);
      } catch (error) {
        recorder.fail(error);
      }
    }
  }
}
