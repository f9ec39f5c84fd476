import type { Git } from '#git';
import { setting } from '#workspace';

export const SOURCE = 'hookline/watcher';

export async function userOf(git: Git): Promise<string | undefined> {
  return setting('USER') ?? ((await git.ask('config', 'user.name')) || undefined);
}
