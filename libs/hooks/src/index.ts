export { Definitions, longestRateWindow } from './definitions.js';
export { agentFileOf } from './files/agent-files.js';
export { allowInConfig, checkedAccess } from './files/allow.js';
export { readAttachedHooks } from './files/attached-hooks.js';
export type { Owner } from './files/attached-hooks.js';
export * from './files/definition-paths.js';
export { proseOf, splitFrontMatter } from './files/markdown.js';
export { hookEntries, readHooks } from './files/hooks-file.js';
export { hookAt } from './files/ids.js';
export { jsonSchemas } from './files/json-schemas.js';
export { contentOf, decode, readBytes, readContent } from './files/bytes.js';
export { readSource, SourceFile } from './files/source-file.js';
export { readTemplate } from './files/template-file.js';
export { runTestFile } from './files/test-file.js';
export {
  loadDefinitions,
  loadWorkspace,
  misnamedFileWarnings,
  parseDefinitions,
} from './files/workspace-files.js';
export type { LoadedWorkspace } from './files/workspace-files.js';
export { changesOf } from './changes.js';
export { identifierOfFileHooks } from './hook-ids.js';
export { HookIndex } from './hook-index.js';
export { guardsOf, isCounted, plan } from './planner.js';
export type { Ancestor, Ancestry, RunLimits, PlannedHook } from './planner.js';
export { preview } from './preview.js';
export { differ } from './differ.js';
export { factsOfLook } from './person-changes.js';
export type { Look, Move, Write } from './person-changes.js';
export { reconcile } from './reconcile.js';
export { exported, Registry } from './registry.js';
export type { SaveResult } from './registry.js';
export { dueFact, dueFacts, nextTimes } from './schedule.js';
export type { ScheduledHook } from './schedule.js';
export { conditionVariables } from './condition-variables.js';
export { unmetCondition } from './conditions.js';
export { HookTester } from './test-cases.js';
export { watchedPaths } from './watched-paths.js';
export { explain } from './why.js';
export { Backtester } from './backtest.js';
export { denialsAmong, guardedAgentEvents, listenedAgentEvents } from './agent-guards.js';
export { readWhenDown } from './files/agent-hook-settings.js';
export * from './conditions.js';
export * from './definitions-decider.js';
export * from './execution-notes.js';
export * from './reruns.js';
