import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Git } from './git.js';

export interface Setting {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  /** The section and the name are in lower case. */
  key: string;
  value: string;
}

/** All of git's settings for a repository, as they were when the step first asked. */
export class UserSettings {
  private constructor(
    readonly all: Setting[],
    private readonly top: string,
  ) {}

  static async of(git: Git): Promise<UserSettings> {
    const top = await git.top();
    const list = await top.once('config', '--list', '--show-scope', '-z');
    const all = [...list.matchAll(/([^\0]+)\0([^\n\0]+)(?:\n([^\0]*))?\0/g)].map(
      ([, scope = '', key = '', value = 'true']) => ({ scope, key, value }),
    );
    return new UserSettings(all, top.cwd);
  }

  get(key: string): string | undefined {
    return this.all.findLast((setting) => setting.key === key.toLowerCase())?.value;
  }

  isOn(key: string): boolean {
    return !/^(false|no|off|0|)$/i.test(this.get(key) ?? '');
  }

  path(key: string): string | undefined {
    const value = this.get(key);
    return value ? resolve(this.top, value.replace(/^~(?=\/|$)/, homedir)) : undefined;
  }
}
