import { sandboxTag, stopProcesses, TAG_VARIABLE } from './process-tree.js';

/** The program that a watcher runs when its worker has died. Its argument is the process group that both are in. */

/** Time for an agent's CLI to save its conversation, and well within the shortest lease. */
const ORPHAN_GRACE_MS = 500;

process.on('SIGTERM', () => undefined);
await stopProcesses(
  {
    hasTag: (tag) => [tag, sandboxTag(tag)].includes(process.env[TAG_VARIABLE] ?? ''),
    group: Number(process.argv[2]),
    watchers: [process.pid, process.ppid],
  },
  ORPHAN_GRACE_MS,
);
