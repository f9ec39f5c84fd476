export { cacheFolderOf, SANDBOX_VARIABLES } from './caches.js';
export { openLeftFile, readLeftFile, removeLeftFolder } from './left-files.js';
export { Sandbox } from './sandbox.js';
export type { Confinement } from './sandbox.js';
export { isSandboxOffHere, sandboxProblem, usesSandbox } from './support.js';
