import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { HooklineError } from '#contracts';

/** A process that was just killed keeps its files open for a moment. */
const MAX_WAIT_MS = 1500;

/** The operating system's lock ends with the process, however that dies. Returns the release. */
export async function lockFolder(
  folder: string,
  advice = 'use that server, or stop it with "hookline down"',
): Promise<() => void> {
  const path = join(folder, 'lock');
  const file = openSync(path, 'a+');
  const deadline = Date.now() + MAX_WAIT_MS;
  while (!tryLock(file)) {
    if (Date.now() > deadline) {
      closeSync(file);
      const holder = readFileSync(path, 'utf8');
      throw new HooklineError('conflict', `${folder} is held by ${holder}; ${advice}`);
    }
    await sleep(50);
  }
  ftruncateSync(file);
  writeSync(file, `process ${process.pid} on ${hostname()}, started ${new Date().toISOString()}`);
  return () => {
    closeSync(file);
  };
}
