import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { parseJsonObject } from '#contracts';
import type { Variables } from '#contracts/task-environment';
import { readLeftFile } from '#sandbox/host';
import type { Confinement } from '#sandbox/host';
import { replaceFile } from '#workspace';
import { providersIn, withoutKeys } from './runners/cli-needs.js';
import type { CliNeeds } from './runners/cli-needs.js';

/**
 * A CLI's home for one run in the sandbox. It has copies of the user's settings, so what the CLI or its agent writes
 * there never reaches the user's own terminal, and links to the real conversations, so that those can be resumed.
 */
export class PrivateHome {
  readonly path: string;
  readonly opens: Required<Pick<Confinement, 'read' | 'write' | 'frozen' | 'urls'>>;
  private readonly real: string;
  /** The sign-in as both homes last had it. */
  private signIn?: string;

  /** The sandbox must be able to write in the new home, and not in `folder`. */
  constructor(
    private readonly needs: CliNeeds,
    private readonly folder: string,
    { env, cwd }: { env: Variables; cwd: string },
  ) {
    const [variable, usual] = needs.home;
    const [users, named] = [env.HOME ?? homedir(), env[variable]];
    this.real = named ? resolve(named) : join(users, usual);
    this.path = join(folder, 'home');
    mkdirSync(this.path);

    const texts = Object.entries(needs.settings).flatMap(([name, keys]) => {
      const source = join(!named && needs.beside?.includes(name) ? users : this.real, name);
      if (!existsSync(source)) return [];
      const text = withoutKeys(name, readFileSync(source, 'utf8'), keys);
      writeFileSync(this.placeOf(name), text);
      return text;
    });
    const inReal = (name: string): string => join(this.real, name);
    const conversations = needs.conversations(cwd);
    const frozen = (needs.frozen ?? []).map(inReal);
    for (const path of [...conversations.map(inReal), ...frozen])
      mkdirSync(path, { recursive: true, mode: 0o700 });
    const read = needs.read.flatMap((name) =>
      name.includes('*') ? globSync(name, { cwd: this.real }) : existsSync(inReal(name)) ? name : [],
    );
    for (const name of [...read, ...conversations]) symlinkSync(inReal(name), this.placeOf(name));
    this.opens = {
      read: read.map(inReal),
      write: [this.path, ...conversations.map(inReal)],
      frozen,
      urls: texts.flatMap(providersIn),
    };
    this.shareSignIn();
  }

  /** Carries a refreshed sign-in to the other home. If both have changed, the user's counts. */
  shareSignIn(): void {
    const { signIn: name } = this.needs;
    if (name === undefined || !existsSync(join(this.real, name))) return;
    const [real, own] = [realpathSync(join(this.real, name)), join(this.path, name)];
    const users = readFileSync(real, 'utf8');
    if (users !== this.signIn) {
      const draft = join(this.folder, 'sign-in');
      writeFileSync(draft, users, { mode: 0o600 });
      // A rename follows no link that the agent has left.
      renameSync(draft, own);
      this.signIn = users;
      return;
    }
    const agents = readLeftFile(own) ?? '';
    if (agents === users || !isRefreshed(users, agents)) return;
    replaceFile(real, agents, { mode: 0o600 });
    this.signIn = agents;
  }

  private placeOf(name: string): string {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    return join(this.path, name);
  }
}

/** A file that is half written, or that has lost an entry, as after a sign-out, is not taken back. */
function isRefreshed(before: string, after: string): boolean {
  const [old, now] = [parseJsonObject(before), parseJsonObject(after)];
  return !!old && !!now && Object.keys(old).every((key) => !old[key] || now[key]);
}
