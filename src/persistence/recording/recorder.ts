import type { Agent, World } from '../../index.js';
import { checkCount, checkOptions, checkWorld, LiveAgent } from '../../internal.js';
import type { AgentState, Engine } from '../../internal.js';
import { seal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import type { Codec } from '../format/values.js';
import { checkAgent, checkSettled } from '../snapshot/options.js';
import type { SaveOptions } from '../snapshot/options.js';
import { RecordingTap } from './recording-tap.js';
import type { Deck } from './recording-tap.js';
import { Tape } from './tape.js';

/** A snapshot and the inputs that followed it, as JSON data. */
export type Recording = Envelope<'recording'>;

/** How much is recorded, and how. */
export interface RecordOptions extends SaveOptions {
  /** About how much memory the log may take, besides two snapshots. The oldest part goes first. Default: 32 MB. */
  maxBytes?: number;
}

/** A recording in progress. */
export interface Recorder {
  /** What it holds now, up to the last call that has returned. It goes on recording. */
  take(): Recording;
  /** Stops recording. What it holds can still be taken. */
  stop(): void;
}

/** Keeps up to two tapes, begun at different times, so that dropping the older always leaves a whole one. */
class RollingRecorder implements Recorder, Deck {
  tapes: Tape[];
  private isOn = true;
  /** The last tape, while a new one waits for the world to settle. */
  private spent: Tape | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly only: AgentState | undefined,
    private readonly codec: Codec | undefined,
    private readonly maxBytes: number,
  ) {
    this.tapes = [new Tape(engine, only, codec)];
    RecordingTap.of(engine).add(this);
  }

  take(): Recording {
    const { start, writer, log } = this.tapes[0] ?? this.spent!;
    return seal('recording', {
      world: start,
      tables: writer.tables,
      log: log.entries.slice(0, log.settledLength),
      entries: log.settledLength,
    });
  }

  stop(): void {
    if (this.isOn) RecordingTap.of(this.engine).remove(this);
    this.isOn = false;
  }

  fail(error: unknown): void {
    this.stop();
    this.engine.report(error, 'the recording, which has stopped');
  }

  trim(): void {
    // The older tape is about twice the younger, so two thirds of the bound are its.
    if (this.tapes.length > 0 && this.tapes[0]!.log.bytes > (this.maxBytes * 2) / 3)
      this.spent = this.tapes.shift();
    if (this.tapes.length > 0) this.spent = undefined;
  }

  reshaped(agent: AgentState): void {
    if (!this.tapes[0]?.covers(agent)) return;
    this.spent = this.tapes[0];
    this.tapes = [];
  }

  settled(): void {
    const { tapes, engine, only } = this;
    for (const { log } of tapes) log.settledLength = log.entries.length;
    if (only?.closed || engine.scheduler.closed) return this.stop();
    if (tapes.length === 0 || (tapes.length === 1 && tapes[0]!.log.bytes > this.maxBytes / 3)) {
      tapes.push(new Tape(engine, only, this.codec));
    }
  }
}

/** Records all that reaches one agent or a whole world from now on, so that `replay` can play it again. */
export function record<B>(subject: World | Agent<B>, options: RecordOptions = {}): Recorder {
  checkOptions('record', options, ['codec', 'maxBytes']);
  const { codec, maxBytes = 32 * 2 ** 20 } = options;
  checkCount('record: maxBytes', maxBytes, 1);
  const only = subject instanceof LiveAgent ? checkAgent('record: the agent', subject) : undefined;
  const engine = only?.gate ?? checkWorld('record: the first argument', subject).engine;
  checkSettled(engine, 'start a recording');
  return new RollingRecorder(engine, only, codec, maxBytes);
}
