import { spawnSync } from 'node:child_process';
import { setting } from './settings.js';

/** Inside a hook or a session, the server takes the user from the token. */
export function currentUser(): string | undefined {
  if (setting('USER') !== undefined || setting('CAUSE') !== undefined) return setting('USER');
  const git = spawnSync('git', ['config', 'user.name'], { encoding: 'utf8' });
  return (git.status === 0 && git.stdout.trim()) || undefined;
}
