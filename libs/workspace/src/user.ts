import { spawnSync } from 'node:child_process';
import { setting } from './settings.js';

/** The name that is recorded as the actor. Inside a hook or a session, the server takes it from the token. */
export function currentUser(): string | undefined {
  if (setting('USER') !== undefined || setting('CAUSE') !== undefined) return setting('USER');
  const git = spawnSync('git', ['config', 'user.name'], { encoding: 'utf8' });
  return (git.status === 0 && git.stdout.trim()) || undefined;
}
