import { setTimeout as sleep } from 'node:timers/promises';
import { HooklineError, messageOf } from '#contracts';
import { throttled } from '#engine/service';
import type { Log, Service } from '#engine/service';
import { remoteWorker, RepositoryCopy } from '#remote/worker';
import { isTransient } from '#sdk/http';
import { HttpClient } from '#sdk/http-client';
import { setting } from '#workspace';
import type { Settings, Workspace } from '#workspace';
import { REMOTE_SERVICES } from './services.js';
import type { ServiceName } from './services.js';

const RETRY_MS = 2000;

/** Makes or updates the copy of the repository in this folder. Waits for a server that is not up yet. */
export async function openRemote(
  name: ServiceName,
  { natsUrl, apiUrl: url }: Settings,
  log: Log,
): Promise<{ service: Service; workspace: Workspace }> {
  if (!(name in REMOTE_SERVICES))
    throw new HooklineError('invalid-request', `--remote is for ${Object.keys(REMOTE_SERVICES).join(', ')}`);
  const token = setting('TOKEN');
  if (!natsUrl || !url || !token)
    throw new HooklineError(
      'invalid-request',
      'a remote worker needs HOOKLINE_NATS_URL, HOOKLINE_URL, and in HOOKLINE_TOKEN a token from "hookline tokens create NAME --can work"',
    );
  const { executors } = await REMOTE_SERVICES[name as keyof typeof REMOTE_SERVICES]();
  const folder = process.cwd();
  await RepositoryCopy.claim(folder);
  const warn = throttled(log);
  for (;;) {
    try {
      const { prefix } = await new HttpClient({ url, token }).call('GET /v1/repository', {});
      const copy = new RepositoryCopy(folder, prefix, { url, token });
      await copy.update(new AbortController().signal);
      return { service: remoteWorker(name, copy, executors), workspace: copy.workspace };
    } catch (error) {
      if (!isTransient(error)) throw error;
      warn(`cannot copy the repository yet: ${messageOf(error)}`);
      await sleep(RETRY_MS);
    }
  }
}
