import { mkdtemp, open, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix, relative } from 'node:path';
import { withQueueCheckout } from '#checkouts/git';
import { asTask, withVariables } from '#checkouts/worker';
import { blame } from '#contracts';
import type { Landing, WorktreeSettings } from '#contracts';
import type { Finding } from '#contracts/findings';
import type { Attempt } from '#engine/worker';
import { conflictingVersions } from '#git';
import type { Git, Versions } from '#git';
import { mergeJson } from '../resolve/merge-json.js';
import {
  keepBoth,
  MARKER_SIZE,
  mergeChangelog,
  mergeDependencies,
  resolveHunks,
} from '../resolve/merge-lines.js';
import { resolutionOf } from '../resolve/resolutions.js';
import type { Resolution, Rewrite } from '../resolve/resolutions.js';
import { CheckFailed } from './checks.js';
import type { Checks } from './checks.js';

type Settings = Pick<Landing, 'resolve'> & { target: string; worktreeSettings: WorktreeSettings };

/** `unresolved` has the files that need the task's author. */
export type Resolved = { tree: string; findings: Finding[] } | { unresolved: string[] };

const HUNK_RULES = { both: keepBoth, changelog: mergeChangelog, dependencies: mergeDependencies };
const REWRITE_TIMEOUT_MS = 10 * 60_000;
const PLAIN_FILE = /^100/;

/** Resolves the conflicts that have one right answer. Files are read as Latin-1, which keeps the bytes of any encoding. */
export class Resolver {
  constructor(
    private readonly git: Git,
    private readonly settings: Settings,
    private readonly checks: Checks,
    private readonly attempt: Attempt,
  ) {}

  /** `ours` has the target's files, and `theirs` is the task's commit. */
  async resolve(ours: string, theirs: string): Promise<Resolved> {
    const scratch = await mkdtemp(join(tmpdir(), 'hookline-resolve-'));
    try {
      const top = (await this.git.top()).withEnv({ GIT_INDEX_FILE: join(scratch, 'index') });
      return await this.resolveIn(top, scratch, ours, theirs);
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }

  private async resolveIn(top: Git, scratch: string, ours: string, theirs: string): Promise<Resolved> {
    const { tree, files } = await conflictingVersions(this.git, ours, theirs);
    const prefix = relative(top.cwd, this.git.cwd);
    const changed = await top.names('diff-tree', '-r', '--name-only', '-z', ours, tree);
    const [unresolved, rewrites] = [[] as string[], new Map<string, Rewrite>()];
    await top.run('read-tree', tree);
    for (const [path, versions] of files) {
      const resolution = resolutionOf(path, prefix, this.settings.resolve);
      const { mode = '' } = versions.ours ?? {};
      const isOfContent = PLAIN_FILE.test(mode) && versions.theirs?.mode === mode;
      const rewrite = resolution?.how === 'command' ? resolution : undefined;
      const lacksManifest =
        rewrite?.manifest && !changed.some((each) => posix.basename(each) === rewrite.manifest);
      const canTry = resolution && isOfContent && !lacksManifest;
      if (!canTry || !(await mergeInIndex(top, scratch, path, versions, resolution))) unresolved.push(path);
      else if (rewrite) rewrites.set(path, rewrite);
    }
    // A conflict of folders may name no file.
    if (unresolved.length > 0 || files.size === 0) return { unresolved };
    if (rewrites.size > 0 && !(await this.rewrite(top, scratch, [ours, theirs], rewrites)))
      return { unresolved: [...rewrites.keys()] };
    const findings = [...rewrites].map(([file, { command }]): Finding => ({
      kind: 'rewritten-file',
      file,
      detail: command,
    }));
    return { tree: await top.run('write-tree'), findings };
  }

  /** Runs each command as a task's code, and takes into the index only the files that it is for. */
  private async rewrite(
    top: Git,
    scratch: string,
    [trusted, theirs]: [string, string],
    rewrites: Map<string, Rewrite>,
  ): Promise<boolean> {
    const { git, attempt, checks } = this;
    const { target, worktreeSettings } = this.settings;
    const commit = await top.run('commit-tree', '-p', trusted, '-m', 'Resolve', await top.run('write-tree'));
    const place = { name: `resolve ${target}`, root: worktreeSettings.root };
    return withQueueCheckout(git, attempt.workspace, place, async (checkout) => {
      const { folder, inside, variables } = checkout;
      const asQueue = asTask(withVariables(attempt, variables), 'landing/landing', {
        branch: target,
        folder,
      });
      const bare = { setup: undefined, runSetup: () => Promise.resolve(), note: () => undefined };
      await checkout.make({ commit, trusted }, { ...worktreeSettings, ...bare });
      // The checkout looks as in the middle of a merge, since Yarn reads both sides from git.
      await inside.script('git reset --quiet --soft "$1"; echo "$2" > .git/MERGE_HEAD', [trusted, theirs]);
      for (const [path, { command, folder: cwd, also = [] }] of rewrites) {
        try {
          const run = { command, timeout: REWRITE_TIMEOUT_MS, retry: 0 };
          await checks.run(run, 'landing.resolve', join(inside.cwd, cwd), asQueue);
        } catch (error) {
          if (!(error instanceof CheckFailed)) throw error;
          const message = `"${command}" ${error.message}\n${error.failure.output}`;
          if (blame({ step: 'install', message }).on === 'task') return false;
          throw new Error(message, { cause: error });
        }
        for (const file of [path, ...also.map((name) => posix.join(cwd, name))]) {
          await inside.run('update-index', '--remove', '--', file);
          const text = await blobText(inside, scratch, `:0:${file}`).catch(() => undefined);
          if (text === undefined || /^<{7} /m.test(text)) return false;
          await stage(top, file, text);
        }
      }
      return true;
    });
  }
}

/** For a file that a command will write again, this stages what the command starts from. */
async function mergeInIndex(
  top: Git,
  scratch: string,
  path: string,
  versions: Versions,
  resolution: Resolution,
): Promise<boolean> {
  const how = resolution.how === 'command' ? resolution.from : resolution.how;
  if (how === 'marked') return true;
  const textOf = (side: keyof Versions): Promise<string> | string =>
    versions[side] ? blobText(top, scratch, versions[side].blob) : '';
  const texts = { base: await textOf('base'), ours: await textOf('ours'), theirs: await textOf('theirs') };
  let merged: string | undefined;
  if (how === 'target') merged = texts.ours;
  else if (how === 'json') merged = mergeJson(texts);
  else if (!Object.values(texts).join().includes('\0'))
    merged = resolveHunks(await withMarkers(top, scratch, texts), HUNK_RULES[how]);
  if (merged !== undefined) await stage(top, path, merged);
  return merged !== undefined;
}

async function withMarkers(
  top: Git,
  scratch: string,
  texts: Record<keyof Versions, string>,
): Promise<string> {
  const sides = ['ours', 'base', 'theirs'] as const;
  const newline = texts.ours.includes('\r\n') ? '\r\n' : '\n';
  // Adding to a file that lacks its last line ending would count as a change to its last line.
  for (const side of sides)
    await writeFile(join(scratch, side), texts[side].replace(/(?<=[^\n])$/, newline), 'latin1');
  const paths = sides.map((side) => join(scratch, side));
  const { exitCode = -1, stderr } = await top.attempt([
    'merge-file',
    '--diff3',
    `--marker-size=${MARKER_SIZE}`,
    ...paths,
  ]);
  // Up to 127, the exit code is the number of conflicts.
  if (exitCode < 0 || exitCode > 127) throw new Error(`git merge-file failed: ${stderr}`);
  return readFile(join(scratch, 'ours'), 'latin1');
}

async function blobText(git: Git, scratch: string, blob: string): Promise<string> {
  const file = await open(join(scratch, 'blob'), 'w');
  await git.pipe({ output: file.fd }, 'cat-file', 'blob', blob).finally(() => file.close());
  return readFile(join(scratch, 'blob'), 'latin1');
}

/** The file keeps its mode. */
async function stage(top: Git, path: string, text: string): Promise<void> {
  const blob = await top.pipe({ input: Buffer.from(text, 'latin1') }, 'hash-object', '-w', '--stdin');
  const [mode = ''] = (await top.run('ls-files', '--stage', '--', `:(literal)${path}`)).split(' ');
  await top.run('update-index', '--cacheinfo', mode, blob, path);
}
