import type { Agent, World } from '../../index.js';
import { AgentView, checkCount, checkOptions, WorldAccess } from '../../internal.js';
import { seal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import type { SaveOptions } from '../options.js';
import { RecordingInterceptor } from './recording-interceptor.js';
import { Segments } from './segments.js';

/** Snapshots and the inputs between them, as JSON data. */
export type Recording = Envelope<'recording'>;

/** How much is recorded, and how. */
export interface RecordOptions extends SaveOptions {
  /** About how large it may be, in memory and as JSON. The oldest part goes first. Default: 32 MB. */
  maxBytes?: number;
}

/** A recording in progress. */
export interface Recorder {
  /** What it holds now, up to the last call that has returned. It goes on recording. */
  take(): Recording;
  /** Stops recording. What it holds can still be taken. */
  stop(): void;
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
  const segments = new Segments(world, only, codec, maxBytes);
  const interceptor = new RecordingInterceptor(world, only, segments);
  return { take: () => seal('recording', segments.stored), stop: () => interceptor.stop() };
}
