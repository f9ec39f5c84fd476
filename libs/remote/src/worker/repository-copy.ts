import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { globSync } from 'tinyglobby';
import { globsThatMatch, writeInside } from '#checkouts/git';
import { HooklineError, messageOf } from '#contracts';
import { lockFolder } from '#engine/store/folder-lock';
import { Git, GitError, NO_HOOKS } from '#git';
import { HttpClient } from '#sdk/http-client';
import { replaceFile, Workspace } from '#workspace';
import { GIT_PATH, incomingRef, LEASE_HEADER } from '../protocol.js';

const OWN_ENTRIES = ['repository', 'worktrees', 'lock'];
/** The branches of worktrees are left out, since the copy has its own. */
const REFSPECS = [
  '+refs/heads/*:refs/heads/*',
  '+refs/tags/*:refs/tags/*',
  '+refs/remotes/*:refs/remotes/*',
  ...['task', 'tasks', 'session', 'workflow'].map((kind) => `^refs/heads/hookline/${kind}/*`),
];
/** A connection that is lost in silence ends after this long. */
const STALL_SECONDS = 60;

const UPDATES_BETWEEN_GC = 100;
const COLLECTING = { 'gc.auto': '6700', 'gc.autoDetach': 'false' };

type Connection = { url: string; token: string };

/** A remote worker's copy of the user's repository. Its checkouts borrow from it, as others do from the user's own. */
export class RepositoryCopy {
  private readonly inTurn = pLimit(1);
  private updates = 0;

  readonly workspace: Workspace;
  private readonly top: string;

  /** `folder` must have been claimed. The copy is empty or out of date until `update`. */
  constructor(
    folder: string,
    prefix: string,
    private readonly connection: Connection,
  ) {
    this.top = join(folder, 'repository');
    const cwd = join(this.top, '.git');
    for (const path of ['.git/objects', '.git/refs', '.git/info', prefix])
      mkdirSync(join(this.top, path), { recursive: true });
    if (!existsSync(join(cwd, 'HEAD'))) replaceFile(join(cwd, 'HEAD'), 'ref: refs/hookline/unborn\n');
    // A worker that was killed may have left git's locks.
    for (const lock of globSync(['*.lock', 'refs/**/*.lock'], { cwd, absolute: true })) rmSync(lock);
    this.workspace = new Workspace(join(this.top, prefix), folder);
  }

  /** Keeps other workers out of a folder, which must be empty or have an earlier copy. */
  static async claim(folder: string): Promise<void> {
    const entries = readdirSync(folder);
    const other = entries.find(
      (name) => name !== 'lost+found' && !(OWN_ENTRIES.includes(name) && entries.includes('lock')),
    );
    if (other !== undefined)
      throw new HooklineError(
        'invalid-request',
        `a remote worker needs an empty folder, and ${folder} has "${other}"`,
      );
    await lockFolder(folder, 'each remote worker needs a folder of its own');
  }

  api(signal: AbortSignal): HttpClient {
    return new HttpClient({ ...this.connection, signal });
  }

  /** Brings the branches and settings up to date, and fetches some further commits. Throws if a checkout would lack files. */
  update(signal: AbortSignal, commits: string[] = []): Promise<void> {
    return this.inTurn(async () => {
      const { root } = this.workspace;
      const { head, settings, sent, needed, copy } = await this.api(signal).call('GET /v1/repository', {});
      for (const [path, text] of Object.entries(settings)) replaceFile(join(this.top, path), text);
      const git = new Git(this.top, signal).with(NO_HOOKS);
      const options = ['--quiet', '--prune', '--no-tags', '--update-shallow', '--no-write-fetch-head'];
      await this.talk(git, {}, 'fetch', options, [...REFSPECS, head, ...commits]);
      if ((await git.commitOf('HEAD')) !== head)
        await git.run('checkout', '--quiet', '--force', '--detach', head);
      if (this.updates++ % UPDATES_BETWEEN_GC === 0)
        await git.with(COLLECTING).run('gc', '--auto', '--quiet');
      for (const [path, content] of Object.entries(sent))
        writeIfChanged(root, path, Buffer.from(content, 'base64'));
      const present = await globsThatMatch(root, copy);
      const missing = needed.filter((glob) => !present.includes(glob));
      if (missing.length > 0)
        throw new Error(
          `worktree.copy needs ${missing.join(', ')}, which the remote worker on ${hostname()} lacks; put that in ${root} there, or list it under worktree.send`,
        );
    });
  }

  push(signal: AbortSignal, task: string, commit: string, lease: string): Promise<void> {
    const git = new Git(this.top, signal).with(NO_HOOKS);
    return this.talk(
      git,
      { [LEASE_HEADER]: lease },
      'push',
      ['--quiet'],
      [`+${commit}:${incomingRef(task)}`],
    );
  }

  /** The tokens are in git's environment alone, so no file and no command line has them. */
  private async talk(
    git: Git,
    extra: Record<string, string>,
    command: string,
    options: string[],
    refspecs: string[],
  ): Promise<void> {
    const { url: server, token } = this.connection;
    const url = server.replace(/\/$/, '') + GIT_PATH;
    // git reads a setting from its environment as often as it is there.
    const headers = Object.entries({ authorization: `Bearer ${token}`, ...extra }).map(
      ([name, value], index) => ({
        [`GIT_CONFIG_KEY_${index}`]: 'http.extraHeader',
        [`GIT_CONFIG_VALUE_${index}`]: `${name}: ${value}`,
      }),
    );
    await headers
      .reduce((each, env) => each.withEnv(env), git.withEnv({ GIT_CONFIG_COUNT: `${headers.length}` }))
      .with({
        'http.proxy': '',
        'credential.helper': '',
        'http.lowSpeedLimit': '1',
        'http.lowSpeedTime': `${STALL_SECONDS}`,
      })
      .run(command, ...options, url, ...refspecs)
      .catch((error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        throw new HooklineError(
          /error: 40[13]/.test(error.message) ? 'forbidden' : 'unavailable',
          messageOf(error),
        );
      });
  }
}

/** A file that is written again counts as changed, and its checkouts would run their setup again. */
function writeIfChanged(root: string, path: string, content: Buffer): void {
  const file = join(root, path);
  if (!existsSync(file) || !readFileSync(file).equals(content)) writeInside(root, path, content, 0o600);
}
