export { Definitions } from './definitions.js';
export {
  isConfigPath,
  isDefinitionPath,
  isHandlerPath,
  listDefinitions,
  loadDefinitions,
} from './files/workspace-files.js';
export type { Loaded } from './files/workspace-files.js';
export { HookIndex } from './hook-index.js';
export { plan } from './planner.js';
export type { Ancestor, Ancestry, Planned } from './planner.js';
export { reconcile } from './reconcile.js';
