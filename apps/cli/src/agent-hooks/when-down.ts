import { readWhenDown } from '#hooks';
import type { AgentEventType, AgentVerdict } from '#contracts';
import { findServer, hasDenialMark } from '#workspace';

/** A stop always passes, as an agent that is sent back can do nothing to start Hookline. */
export async function verdictWhenDown(
  type: AgentEventType,
  folder: string,
  cause: string,
): Promise<AgentVerdict> {
  const { workspace } = findServer(folder);
  // With no server to tell a save from a switch of branches, the checkout can only make the setting stricter.
  const denies = hasDenialMark(workspace) || (await readWhenDown(workspace.root)) === 'deny';
  return type !== 'agent:stopping' && denies
    ? {
        denied: true,
        reason: `Hookline could not check this call, and agentHooks.whenDown is deny: ${cause}`,
      }
    : { denied: false, warning: `Hookline did not check this call: ${cause}` };
}
