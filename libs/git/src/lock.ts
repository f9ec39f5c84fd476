import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 25;

/** The system frees the file lock of a process that dies. */
export async function withLock<Result>(
  path: string,
  signal: AbortSignal,
  work: (descriptor: number) => Promise<Result>,
): Promise<Result> {
  const { tryLock } = await import('fs-native-extensions');
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, 'a');
  try {
    while (!tryLock(file.fd)) await sleep(RETRY_MS, undefined, { signal });
    return await work(file.fd);
  } finally {
    await file.close();
  }
}
