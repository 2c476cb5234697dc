import type { Agent, World } from '../../index.js';
import { AgentView, checkCount, checkOptions, WorldAccess } from '../../internal.js';
import type { AgentHandle } from '../../internal.js';
import { seal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import type { Codec } from '../format/values.js';
import type { SaveOptions } from '../options.js';
import { LogSegment } from './log-segment.js';
import { RecordingInterceptor } from './recording-interceptor.js';
import type { SegmentOwner } from './recording-interceptor.js';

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

/** Keeps up to two segments, begun at different times, so that dropping the older always leaves a whole one. */
class RollingRecorder implements Recorder, SegmentOwner {
  segments: LogSegment[];
  private isOn = true;
  /** The last segment, while a new one waits for the world to settle. */
  private spent: LogSegment | undefined;

  constructor(
    private readonly world: WorldAccess,
    private readonly only: AgentHandle | undefined,
    private readonly codec: Codec | undefined,
    private readonly maxBytes: number,
  ) {
    this.segments = [new LogSegment(world, only, codec)];
    RecordingInterceptor.of(world).add(this);
  }

  take(): Recording {
    const { start, writer, log } = this.segments[0] ?? this.spent!;
    return seal('recording', {
      world: start,
      tables: writer.tables,
      log: log.entries.slice(0, log.settledLength),
      entries: log.settledLength,
    });
  }

  stop(): void {
    if (this.isOn) RecordingInterceptor.of(this.world).remove(this);
    this.isOn = false;
  }

  fail(error: unknown): void {
    this.stop();
    this.world.report(error, 'the recording, which has stopped');
  }

  trim(): void {
    // The older segment is about twice the younger, so two thirds of the bound are its.
    if (this.segments.length > 0 && this.segments[0]!.log.bytes > (this.maxBytes * 2) / 3)
      this.spent = this.segments.shift();
    if (this.segments.length > 0) this.spent = undefined;
  }

  reshaped(agent: AgentHandle): void {
    if (!this.segments[0]?.covers(agent)) return;
    this.spent = this.segments[0];
    this.segments = [];
  }

  settled(): void {
    const { segments, world, only } = this;
    for (const { log } of segments) log.settledLength = log.entries.length;
    if (only?.closed || world.isDestroyed) return this.stop();
    if (segments.length === 0 || (segments.length === 1 && segments[0]!.log.bytes > this.maxBytes / 3)) {
      segments.push(new LogSegment(world, only, this.codec));
    }
  }
}

/** Records all that reaches one agent or a whole world from now on, so that `replay` can play it again. */
export function record<B>(subject: World | Agent<B>, options: RecordOptions = {}): Recorder {
  checkOptions('record', options, ['codec', 'maxBytes']);
  const { codec, maxBytes = 32 * 2 ** 20 } = options;
  checkCount('record: maxBytes', maxBytes, 1);
  const [world, only] = AgentView.of(subject)
    ? WorldAccess.around('record: the agent', subject)
    : [WorldAccess.of('record: the first argument', subject)];
  world.checkSettled('start a recording');
  return new RollingRecorder(world, only, codec, maxBytes);
}
