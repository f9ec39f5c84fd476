import { once } from 'node:events';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import type { Wakeup } from '#engine/service';
import { isDefinitionFolder, isDefinitionPath } from '../../files/definition-paths.js';

/** An editor empties a file before it writes it; reading in between would remove its hooks. */
const SETTLE_MS = 150;
/** Notifications are lost when git removes a folder and makes it again. */
const LONGEST_WAIT_MS = 10_000;

export async function* definitionChanges(
  root: string,
  wakeup: Wakeup,
  signal: AbortSignal,
): AsyncGenerator<{ isFirst: boolean }, void> {
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored: (path) => !isDefinitionFolder(relative(root, path)) && !isDefinitionPath(relative(root, path)),
  });
  let changes = 0;
  let failure: unknown;
  watcher.on('all', () => changes++).on('error', (error) => (failure = error));
  watcher.on('all', wakeup.wake).on('error', wakeup.wake);

  try {
    await once(watcher, 'ready');
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      yield { isFirst };
      await wakeup.wait(LONGEST_WAIT_MS);
      if (failure instanceof Error) throw failure;
      for (let seen = -1; changes !== seen;) {
        seen = changes;
        await sleep(SETTLE_MS);
      }
    }
  } finally {
    await watcher.close();
  }
}
