import { existsSync, writeSync } from 'node:fs';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { HooklineError, messageOf } from '#contracts';
import { PACKAGE_DIR, syncPath } from '#workspace';
import { SyncedFiles } from './synced-files.js';

/** A log line after which PostgreSQL ends. The further lines of a logged statement start with a tab, so none matches. */
const FATAL_LINE = /^\d[\d:. -]+\w+ \[\d+\] (?:FATAL|PANIC): +(.*)/;
const ADVICE = 'if its disk is full or a file size limit is set, make room and start Hookline again';

/** `-F` turns syncing off. The default method, `fdatasync`, does nothing in PGlite. */
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
  '-c',
  'wal_sync_method=fsync',
];

export async function startPglite(folder: string): Promise<PGlite> {
  // With nothing in its event loop, Node blocks until V8 has optimised the WebAssembly that has run so far.
  const keepLoopAlive = setInterval(() => undefined, 60_000);
  try {
    if (!existsSync(folder)) await initialise(folder);
    return await PGlite.create({
      fs: new SyncedFiles(folder),
      startParams: START_PARAMS,
      onStderr: (line) => {
        const [, cause] = FATAL_LINE.exec(line) ?? [];
        if (cause !== undefined) exit(`the embedded store in ${folder} has stopped: ${cause}; ${ADVICE}`);
        return false;
      },
    });
  } catch (error) {
    throw new HooklineError('unavailable', `cannot open ${folder}: ${messageOf(error)}; ${ADVICE}`);
  } finally {
    clearInterval(keepLoopAlive);
  }
}

/** The store is made aside and then renamed, so that a kill or a power loss during the first start leaves no half-made one. */
async function initialise(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  await rm(unfinished, { recursive: true, force: true });
  const archive = await readFile(join(PACKAGE_DIR, 'dist/empty-store.tar.gz'));
  const loadDataDir = new Blob([archive], { type: 'application/gzip' });
  await (await PGlite.create(unfinished, { loadDataDir })).close();
  for (const name of ['', ...(await readdir(unfinished, { recursive: true }))])
    syncPath(join(unfinished, name));
  await rename(unfinished, folder);
  for (const parent of [dirname(folder), dirname(dirname(folder))]) syncPath(parent);
}

/**
 * Once PostgreSQL has ended, PGlite's next call into it loops for ever on this thread, where no signal handler can run.
 * So the process ends first. The next start recovers every commit from the write-ahead log, as after any crash.
 */
function exit(message: string): never {
  try {
    writeSync(2, `error: ${message}\n`);
  } finally {
    process.exit(1);
  }
}
