// The entry that bundlers take for a browser. Nothing that it reaches imports a Node built-in.

export type { EditableTree } from './source/editable.js';
export { mountInspector, type EditableText, type MountedInspector, type MountOptions } from './mount.js';
