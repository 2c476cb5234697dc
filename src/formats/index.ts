export { drawTree, type DrawOptions } from './drawing/draw.js';
export type { Drawable } from './drawing/figure.js';
export { MAX_SIZE as MAX_FILE_SIZE } from './loading/limits.js';
export { loadTree, readTreeFile, type TreeFile } from './load.js';
export type { Need, Stub } from './loading/build.js';
export type { Format, LoadOptions, Resolver, Supply } from './loading/options.js';
export { Port, type PortContext, type Ports } from './loading/port.js';
export { formatProblem, TreeFileError, type Problem } from './loading/problems.js';
