import { randomUUID } from 'node:crypto';
import { ACTIONS } from '#actions';
import type { Action, Config, Hook, JsonObject, Outcome } from '#contracts';
import { createLog } from '#engine/service';
import type { Executor } from '#engine/worker';
import { landing } from '#landing';
import { Workspace } from '#workspace';
import { perform } from '../../libs/engine/src/worker/perform.js';
import { load } from './definitions.js';

export interface Occasion {
  type?: string;
  data?: JsonObject;
  /** The same `job` with a later `attempt` is a retry. */
  job?: string;
  attempt?: number;
  config?: object;
  /** Where its calls to Hookline go. */
  api?: string;
  variables?: JsonObject;
  stop?: AbortController;
}

/** Reads an action as a hooks file gives it, and runs it as a worker does, with no server around it. */
export async function performed(
  executor: Executor,
  root: string,
  written: object,
  occasion: Occasion = {},
): Promise<Outcome> {
  const { hooks, config, said } = await load({
    'hooks.json': JSON.stringify({ trigger: 'go', actions: [{ type: executor.type, ...written }] }),
    'config.yaml': JSON.stringify(occasion.config ?? {}),
  });
  if (hooks.length === 0) throw new Error(said.join('\n'));
  return performedWith(executor, root, (hooks[0] as Hook).actions[0] as Action, config, occasion);
}

/** Runs an action that has been read already, or that no hooks file can name. */
export async function performedWith(
  executor: Executor,
  root: string,
  { fields, timeout }: Pick<Action, 'fields' | 'timeout'>,
  config: Config,
  occasion: Occasion = {},
): Promise<Outcome> {
  const { type = 'go', data = {}, job = `execution/${randomUUID()}`, attempt = 1, api = '' } = occasion;
  return perform(
    executor,
    { job, action: 0, attempt, worker: 'test', nonce: '' },
    {
      ...{
        type: executor.type,
        timeout,
        failures: 0,
        variables: occasion.variables ?? {},
        secrets: config.secrets,
        inheritEnv: config.inheritEnv,
        api,
        token: 'none',
      },
      fields: {
        ...fields,
        ...[...ACTIONS.values(), landing].find(({ type }) => type === executor.type)?.settings?.(config),
      },
      event: { type, time: new Date().toISOString(), data },
    },
    occasion.stop ?? new AbortController(),
    { workspace: new Workspace(root), log: await createLog('test', 'silent', 'json'), apiUrl: () => api },
  );
}
