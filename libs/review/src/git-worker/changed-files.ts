import { NO_PERSONAL_ATTRIBUTES } from '#git';
import type { Git } from '#git';
import type { ChangedFile } from '../api/views.js';
import { isGenerated } from '../file-change.js';
import { readFiles, sizesOf } from './objects.js';

export type Range = { from: string; to: string };

type Trait = ChangedFile['traits'][number];

const STATUSES: Partial<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted', R: 'renamed' };
const [FILE, EXECUTABLE, LINK, SUBMODULE] = ['100644', '100755', '120000', '160000'];
const KINDS: Partial<Record<string, Trait>> = {
  [EXECUTABLE]: 'executable',
  [LINK]: 'link',
  [SUBMODULE]: 'submodule',
};

const RAW = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/gy;
const COUNTS = /(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/gy;

/** In the order in which to read them: generated files come last. `git` is at the top of the repository. */
export async function changedFiles(git: Git, { from, to }: Range): Promise<ChangedFile[]> {
  const compare = (...format: string[]): Promise<string> =>
    git.with(NO_PERSONAL_ATTRIBUTES).run('diff-tree', '-r', '-z', '--find-renames', ...format, from, to);
  const [raw, countsButEndings] = await Promise.all([
    compare('--raw', '--numstat'),
    compare('--numstat', '--ignore-cr-at-eol').then(countsByPath),
  ]);
  const entries = [...raw.matchAll(RAW)];
  const counts = countsByPath(raw.slice(entries.reduce((length, [entry]) => length + entry.length, 0)));

  const files = entries.map((match): ChangedFile => {
    const [, oldMode = '', mode = '', oldBlob, blob, oldPath, letter = 'R', path = ''] = match;
    const status = STATUSES[letter] ?? 'modified';
    const [added = NaN, removed = NaN] = counts.get(path) ?? [];
    const traits = traitsOfModes(status, oldMode, mode);
    if (Number.isNaN(added)) traits.push('binary');
    if (isGenerated(path)) traits.push('generated');
    return {
      ...{ path, oldPath, status, added: added || 0, removed: removed || 0, traits },
      oldBlob: status === 'added' ? undefined : oldBlob,
      blob: status === 'deleted' ? undefined : blob,
    };
  });

  const withoutLines = files.filter(({ added }) => added === 0);
  const sizes = await sizesOf(
    git,
    withoutLines.map(({ oldBlob = '', blob = oldBlob }) => blob),
  );
  for (const { oldBlob = '', blob = oldBlob, traits } of withoutLines)
    if (sizes.get(blob)?.bytes === 0) traits.push('empty');

  const suspects = files.filter(({ path, added }) => added > (countsButEndings.get(path)?.[0] ?? 0));
  const texts = await readFiles(
    git,
    suspects.flatMap(({ oldBlob = '', blob = '' }) => [oldBlob, blob]),
  );
  for (const { oldBlob = '', blob = '', traits } of suspects) {
    const [old = 0, now = 0] = [oldBlob, blob].map((id) => texts.get(id)?.split('\r\n').length);
    if (old !== now) traits.push(now > old ? 'LF to CRLF' : 'CRLF to LF');
  }
  return files.toSorted((a, b) => Number(isGenerated(a.path)) - Number(isGenerated(b.path)));
}

/** A binary file's counts are NaN. */
function countsByPath(output: string): Map<string, number[]> {
  return new Map(
    Array.from(output.matchAll(COUNTS), ([, added, removed, path = '']) => [
      path,
      [Number(added), Number(removed)],
    ]),
  );
}

function traitsOfModes(status: ChangedFile['status'], oldMode: string, mode: string): Trait[] {
  if (status === 'added' || status === 'deleted' || oldMode === mode) {
    const kind = KINDS[status === 'deleted' ? oldMode : mode];
    return kind && (kind !== 'executable' || status === 'added') ? [kind] : [];
  }
  if (mode === LINK) return ['became a link'];
  if (mode === SUBMODULE) return ['became a submodule'];
  if (oldMode !== FILE && oldMode !== EXECUTABLE) return ['became a file'];
  return [mode === EXECUTABLE ? 'became executable' : 'no longer executable'];
}
