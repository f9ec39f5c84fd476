import { readWhenDown } from '#hooks';
import type { AgentEventType, AgentVerdict } from '#contracts';
import { findServer } from '#workspace';

/**
 * The verdict on a call that Hookline could not be asked about. A stop always passes, as an agent that is sent back can do
 * nothing to start Hookline.
 */
export async function verdictWhenDown(
  type: AgentEventType,
  folder: string,
  cause: string,
): Promise<AgentVerdict> {
  return type !== 'agent:stopping' && (await readWhenDown(findServer(folder).workspace.root)) === 'deny'
    ? {
        denied: true,
        reason: `Hookline could not check this call, and agentHooks.whenDown is deny: ${cause}`,
      }
    : { denied: false, warning: `Hookline did not check this call: ${cause}` };
}
