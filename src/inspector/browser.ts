// The entry that bundlers take for a browser. Nothing that it reaches imports a Node built-in.

export { mountInspector, type MountedInspector, type MountOptions } from './mount.js';
