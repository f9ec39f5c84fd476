import { findServer, holdsState, isTrusted, Workspace } from '#workspace';
import { withStateMoved } from './move-state.js';

/** A linked worktree stands for the main checkout, as for a client, unless `up` is more likely to run in it. */
export function stoppedWorkspace(): Promise<Workspace> {
  const [own, { workspace: found }] = [Workspace.around(process.cwd()), findServer(process.cwd())];
  const isFoundInUse = isTrusted(found) || holdsState(found.stateDir);
  return withStateMoved(own.isInitialised && (isTrusted(own) || !isFoundInUse) ? own : found);
}
