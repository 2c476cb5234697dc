import { recordingFromVersion1 } from './version-1-recording.js';
import { agentFromVersion1, snapshotFromVersion1 } from './version-1.js';

/** For each kind of stored data, the steps from version 1 to 2, from 2 to 3, and so on. No step changes its input. */
export const MIGRATIONS: Record<'snapshot' | 'agent' | 'recording', readonly ((data: object) => object)[]> = {
  snapshot: [snapshotFromVersion1],
  agent: [agentFromVersion1],
  recording: [recordingFromVersion1],
};
