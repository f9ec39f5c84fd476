import { once } from 'node:events';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isDefinitionFolder, isDefinitionPath } from '#hooks';

/** An editor empties a file before it writes it; reading in between would remove its hooks. */
const SETTLE_MS = 150;

/** Yields at once, and then each time that the definition files have changed and settled. */
export async function* definitionChanges(
  root: string,
  signal: AbortSignal,
): AsyncGenerator<{ isFirst: boolean }, void> {
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored: (path) => !isDefinitionFolder(relative(root, path)) && !isDefinitionPath(relative(root, path)),
  });
  let [changes, seen] = [0, 0];
  let failure: unknown;
  watcher.on('all', () => changes++).on('error', (error) => (failure = error));

  try {
    await once(watcher, 'ready');
    while (!signal.aborted) {
      yield { isFirst: seen === 0 };
      if (changes === seen) await once(watcher, 'all', { signal }).catch(() => undefined);
      if (failure instanceof Error) throw failure;
      while (changes !== seen) {
        seen = changes;
        await sleep(SETTLE_MS);
      }
    }
  } finally {
    await watcher.close();
  }
}
