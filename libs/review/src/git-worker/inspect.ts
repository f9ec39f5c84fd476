import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DEFINITION_FOLDERS } from '#contracts';
import type { Finding } from '#contracts/findings';
import type { Git } from '#git';
import { filesToRead, findingsIn } from '../findings.js';
import type { ReviewRules } from '../findings.js';
import { findVerifyScripts } from '../verify-scripts.js';
import { changedFiles } from './changed-files.js';
import type { Range } from './changed-files.js';
import { readFiles } from './objects.js';

export type ReviewSettings = { verify: string[]; protect: string[] };

/** `git` is in the workspace. */
export async function findingsOf(git: Git, range: Range, settings: ReviewSettings): Promise<Finding[]> {
  const top = await git.top();
  const [files, rules] = await Promise.all([
    changedFiles(top, range),
    rulesAt(git, top, range.from, settings),
  ]);
  const wanted = filesToRead(files, rules);
  const blobs = wanted.flatMap(({ oldBlob = [], blob = [] }) => [oldBlob, blob].flat());
  const texts = await readFiles(top, blobs);
  const changes = wanted.map((file) => ({
    ...file,
    before: tidy(texts.get(file.oldBlob ?? '')),
    after: tidy(texts.get(file.blob ?? '')),
  }));
  return findingsIn(files, changes, rules);
}

async function rulesAt(
  git: Git,
  top: Git,
  commit: string,
  { verify, protect }: ReviewSettings,
): Promise<ReviewRules> {
  const fromTop = (path: string): string[] => {
    const inside = existsSync(path) ? relative(top.cwd, realpathSync(path)) : '';
    return inside === '' || inside.startsWith('../') ? [] : [inside];
  };
  const [prefix = ''] = fromTop(git.cwd).map((folder) => `${folder}/`);
  const [hooksPath] = fromTop(await top.once('rev-parse', '--path-format=absolute', '--git-path', 'hooks'));
  const scripts = await findVerifyScripts(verify, async (paths) => {
    const names = paths.map((path) => `${commit}:${prefix}${path}`);
    const texts = await readFiles(top, names);
    return names.map((name) => tidy(texts.get(name)));
  });
  const linkedDefinitions = DEFINITION_FOLDERS.flatMap((name) => fromTop(join(git.cwd, name)));
  return { prefix, protect, linkedDefinitions, hooksPath, scripts };
}

function tidy(text = ''): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}
