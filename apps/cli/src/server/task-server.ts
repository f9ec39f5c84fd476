import 'reflect-metadata';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '#sdk';
import type { Hookline } from '#sdk';
import { createLog } from '#service';
import { currentUser, ensureAdminToken, Settings, Workspace } from '#workspace';
import { taskService } from '../../../orchestrator/src/task-service.js';
import { startHost } from './host.js';
import { withStateMoved } from './move-state.js';

/**
 * Serves the API of tasks from this process for as long as `work` takes, on the store that `up` will open. It throws
 * `unavailable`, the error of the attempt to connect, if the workspace has no such store.
 */
export async function withTaskServer<Result>(
  work: (hookline: Hookline) => Promise<Result>,
  unavailable: unknown,
): Promise<Result> {
  const settings = new Settings();
  const workspace = await withStateMoved(Workspace.around(process.cwd()));
  // `up --cluster` keeps its history in a PostgreSQL that runs only while it does.
  const isInCluster = settings.databaseUrl === undefined && existsSync(join(workspace.dataDir, 'cluster'));
  if (!workspace.isInitialised || isInCluster) throw unavailable;

  const log = await createLog('hookline', 'warn', 'text');
  const host = await startHost({
    services: [taskService],
    settings,
    workspace,
    log,
    host: '127.0.0.1',
    port: 0,
    concurrency: 1,
  });
  try {
    const token = settings.adminToken ?? ensureAdminToken(workspace);
    return await work(connect({ url: host.url, token, user: currentUser() }));
  } finally {
    await host.stop();
  }
}
