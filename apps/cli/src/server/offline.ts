import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { HooklineError, messageOf } from '#contracts';
import { Tables } from '#engine/event-store';
import { backUp, Database, EventStore, restore } from '#engine/store';
import { Settings } from '#workspace';
import { READ_MODELS } from '../../../event-store/src/read-models.js';
import type { Output } from '../output/output.js';
import { progress } from '../output/progress.js';
import { stoppedWorkspace } from './stopped-workspace.js';
import { WorkspaceStore } from './workspace-store.js';

async function openStore(mustExist: boolean, output: Output): Promise<EventStore> {
  const settings = new Settings();
  const { databaseUrl: url, namespace } = settings;
  const workspace = await stoppedWorkspace();
  const store = new WorkspaceStore(workspace, settings);
  store.checkForCommand(output.note.bind(output));
  if (url === undefined && mustExist && !store.hasEmbedded)
    throw new HooklineError(
      'not-found',
      `no server is running, and ${workspace.root} has no embedded store; start one with "hookline up", or set HOOKLINE_DATABASE_URL`,
    );
  if (url === undefined) workspace.createDataDir();
  // Connection errors are ignored here, because the statement that needs the connection fails and reports them.
  return new EventStore(
    await Database.open(
      url === undefined ? { dataDir: workspace.dataDir } : { url },
      namespace,
      () => undefined,
      READ_MODELS,
    ),
  );
}

export async function* backUpStore(output: Output): AsyncGenerator<string, void> {
  const store = await openStore(true, output);
  try {
    yield* backUp(store);
  } finally {
    await store.database.close();
  }
}

export async function restoreFrom(file: string, output: Output): Promise<number> {
  const handle =
    file === '-'
      ? undefined
      : await open(file).catch((error: unknown) => {
          throw new HooklineError('invalid-request', `cannot read ${file}: ${messageOf(error)}`);
        });
  async function* lines(): AsyncGenerator<string, void> {
    yield* handle?.readLines() ?? createInterface({ input: process.stdin });
  }

  const store = await openStore(false, output);
  try {
    const reading = progress(output, 'Restoring');
    const events = await restore(store, lines(), reading.show).finally(reading.end);
    const head = await store.head();
    const [tables, projecting] = [new Tables(store.database), progress(output, 'Making the read models')];
    await tables.projectAll(store.pages({}), { name: 'projector', epoch: 0 }, (position) => {
      projecting.show(position, head);
    });
    projecting.end();
    return events;
  } finally {
    await store.database.close();
  }
}
