import 'reflect-metadata';
import { createLog } from '#engine/service';
import { connect } from '#sdk';
import type { Hookline } from '#sdk';
import { currentUser, ensureAdminToken, Settings } from '#workspace';
import { projectorService } from '../../../event-store/src/index.js';
import { repositoryService } from '../../../git-worker/src/index.js';
import { offlineService } from '../../../orchestrator/src/offline-service.js';
import type { Output } from '../output/output.js';
import { startHost } from './host.js';
import { stoppedWorkspace } from './stopped-workspace.js';
import { WorkspaceStore } from './workspace-store.js';

/** Throws `unavailable`, the error of the attempt to connect, if the workspace has no store that `up` would open. */
export async function withTemporaryServer<Result>(
  work: (hookline: Hookline) => Promise<Result>,
  { writes, output, unavailable }: { writes: boolean; output: Output; unavailable: unknown },
): Promise<Result> {
  const settings = new Settings();
  const workspace = await stoppedWorkspace();
  if (!workspace.isInitialised) throw unavailable;
  const store = new WorkspaceStore(workspace, settings);
  store.checkForCommand(writes ? undefined : output.note.bind(output));
  if (!writes && settings.databaseUrl === undefined && !store.hasEmbedded) throw unavailable;

  const host = await startHost({
    services: [offlineService, projectorService, repositoryService],
    // What the temporary server stores waits for `up`, so it needs no NATS.
    settings: Object.assign(new Settings(), { natsUrl: undefined }),
    workspace,
    log: await createLog('hookline', 'warn', 'text'),
    host: '127.0.0.1',
    port: 0,
    concurrency: 1,
  });
  try {
    if (writes) store.record();
    const token = settings.adminToken ?? ensureAdminToken(workspace);
    const result = await work(connect({ url: host.url, token, user: currentUser() }));
    const stored = writes ? ' The tasks are stored.' : '';
    output.note(`No server is running.${stored} Work waits for "hookline up" in ${workspace.root}.`);
    return result;
  } finally {
    await host.stop();
  }
}
