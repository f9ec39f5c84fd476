import { resolve } from 'node:path';
import { areaOf, MANUAL } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Git } from '#git';
import { workplaceOf } from '#worker';
import type { Attempt } from '#worker';
import { insideWorkspace } from '../inside-workspace.js';
import { requireQuiet } from './checks.js';
import type { GitRequest } from './definition.js';
import { earlierCommit, withTrailer } from './trailer.js';

const MOST_FILES = 100;

/** Commits the changes under some paths. Whatever else the user has staged stays staged. */
export async function commit(
  git: Git,
  { message, paths }: GitRequest,
  attempt: Attempt,
): Promise<JsonObject> {
  await requireQuiet(git);
  const earlier = await earlierCommit(git, attempt);
  if (earlier !== undefined) return { committed: true, commitHash: earlier };
  if (message === undefined) throw new Error('"messageTemplate" is empty for this event');

  const given = paths.length > 0 ? paths : [{ path: triggerPath(attempt) ?? '.', pattern: undefined }];
  for (const { path } of given) await insideWorkspace(workplaceOf(attempt), resolve(git.cwd, path));
  const specs = given.map(({ path, pattern }) =>
    pattern === undefined ? `:(literal)${path}` : `:(glob)${pattern}`,
  );

  // `git add` and `git commit` both fail on a path that matches nothing, so each is given exact names.
  const top = git.in(await git.run('rev-parse', '--show-toplevel'));
  const changes = await git.names(
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=all',
    '--no-renames',
    '--',
    ...specs,
  );
  const changed = changes.map((line) => line.slice('XY '.length));
  await top.feed(changed, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin');
  const files = await git.names(
    'diff',
    '--cached',
    '--name-only',
    '--no-relative',
    '--no-renames',
    '-z',
    '--',
    ...specs,
  );
  if (files.length === 0) return { committed: false, note: 'nothing to commit' };

  await top.feed(
    files.map((file) => `:(literal)${file}`),
    ...[
      'commit',
      '--quiet',
      '--only',
      '--pathspec-from-file=-',
      '--pathspec-file-nul',
      '--cleanup=whitespace',
    ],
    `--message=${withTrailer(message, attempt)}`,
  );
  return { committed: true, commitHash: await git.commitOf('HEAD'), files: files.slice(0, MOST_FILES) };
}

/** A spec's folder, or the file that changed. */
function triggerPath(attempt: Attempt): string | undefined {
  const { triggerType, specPath, fileName } = attempt.variables;
  if (!['spec', 'file', MANUAL].includes(areaOf(triggerType as string))) return undefined;
  const path = typeof specPath === 'string' ? specPath.replace(/[^/]+\.md$/i, '') : fileName;
  return typeof path === 'string' ? resolve(workplaceOf(attempt), path) : undefined;
}
