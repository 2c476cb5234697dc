import type { BuiltIn } from './built-in.js';
import { CONTROLS } from './controls.js';
import { DECORATORS } from './decorators.js';
import { LEAVES } from './leaves.js';
import { NAV2 } from './nav2.js';
import { PARALLELS } from './parallels.js';

/** Every built-in node of versions 4 and 3, and Nav2's. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(
  Object.entries({ ...CONTROLS, ...PARALLELS, ...DECORATORS, ...LEAVES, ...NAV2 }),
);
