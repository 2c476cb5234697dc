export { drawTree, type DrawOptions } from './drawing/draw.js';
export type { Drawable } from './drawing/figure.js';
export { nodeTypes, type FieldInfo, type NodeTypeInfo } from './json/node-types.js';
export { surveyJsonTree, type Survey } from './json/survey.js';
export { MAX_SIZE as MAX_FILE_SIZE } from './loading/limits.js';
export { loadJsonTree } from './load-json.js';
export { loadTree, readTreeFile } from './load.js';
export type { TreeFile } from './read.js';
export type { Need, Stub } from './loading/build.js';
export {
  NAV2_RELEASES,
  type Format,
  type HostFunction,
  type LoadOptions,
  type Resolver,
  type Supply,
} from './loading/options.js';
export { Port, type PortContext, type Ports } from './loading/port.js';
export { formatProblem, TreeFileError, type Problem } from './loading/problems.js';
