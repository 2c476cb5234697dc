export type { Codec } from './format/values.js';
export type { AnyTree, LoadOptions, SaveOptions } from './snapshot/options.js';
export { restore, snapshot, type RestoreOptions, type Snapshot } from './snapshot/snapshot.js';
export {
  restoreAgent,
  snapshotAgent,
  type AgentSnapshot,
  type RestoreAgentOptions,
} from './snapshot/single.js';
export { reload } from './reload/reload.js';
export { record, type Recorder, type Recording, type RecordOptions } from './recording/recorder.js';
export { replay, type Replay, type ReplayOptions } from './recording/replay.js';
export { readRecording, type RecordedAgent, type RecordingContents } from './recording/contents.js';
export type { RecordedStep } from './recording/story.js';
export { Divergence } from './recording/divergence.js';
