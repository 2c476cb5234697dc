export type { Actor } from './actor.js';
export { leaf, type Script } from './leaf.js';
export { createStage, type Stage } from './stage.js';
export { formatEvent, type Trace } from './trace.js';
export { endless, instant, inTurn, takes, takesFrames, throws, type ScriptedHook } from './work.js';
