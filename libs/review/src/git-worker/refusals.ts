import { MIB } from '#contracts';
import type { Git } from '#git';
import { lineOf } from '../file-change.js';
import type { Range } from './changed-files.js';
import { MAX_FILE_BYTES, sizesOf, textsOf } from './objects.js';
import { longest, secretsIn } from './secrets.js';

/** `known` are commits whose history is not the task's own, beside `from`. */
export type Work = Range & { known: string[] };

const MOST_NAMED = 20;

/**
 * What must enter no history: each secret and each oversized file in any commit of the work, or in a commit's message.
 * What `from` holds already is not the task's doing.
 */
export async function refusalsIn(git: Git, { from, to, known }: Work, declared: string[]): Promise<string[]> {
  const listed = await git.lines('rev-list', '--objects', to, '--not', from, ...known, '--');
  const paths = new Map(listed.map((line) => [line.replace(/ .*/s, ''), line.replace(/^\S+ ?/, '')]));
  const objects = [...(await sizesOf(git, [...paths.keys()])).values()].flatMap((object) =>
    object.type === 'tree' ? [] : { ...object, path: paths.get(object.id) ?? '' },
  );
  const isOversized = ({ bytes }: { bytes: number }): boolean => bytes > MAX_FILE_BYTES;
  const placeOf = async ({ id, type, path }: (typeof objects)[number], line?: number): Promise<string> => {
    if (type === 'commit') return `the message of commit ${id.slice(0, 12)}`;
    const isCurrent = (await git.ask('rev-parse', '--verify', '--quiet', `${to}:${path}`)) === id;
    return `${path}${line === undefined ? '' : `:${line}`}${isCurrent ? '' : ', in an earlier commit,'}`;
  };

  const refusals = new Map<string, string>();
  for (const object of objects.filter(isOversized).slice(0, MOST_NAMED)) {
    const [former] = (await sizesOf(git, [`${from}:${object.path}`])).values();
    if (former && isOversized(former)) continue;
    refusals.set(object.path, `${await placeOf(object)} is over ${MAX_FILE_BYTES / MIB} MiB`);
  }
  const seen = new Set<string>();
  for await (const [object, text] of textsOf(
    git,
    objects.filter((each) => !isOversized(each)),
  )) {
    for (const { name, value } of await secretsIn(object.path, text, declared)) {
      if (refusals.size >= MOST_NAMED) return [...refusals.values()];
      if (seen.has(value)) continue;
      seen.add(value);
      if (!(await holds(git, from, value)))
        refusals.set(value, `${await placeOf(object, lineOf(text, value))} holds ${name}`);
    }
  }
  return [...refusals.values()];
}

/** The value goes in on stdin, where no other process can read it. */
async function holds(git: Git, commit: string, value: string): Promise<boolean> {
  const search = ['grep', '--quiet', '--fixed-strings', '-f', '-', commit, '--'];
  return (await git.attempt(search, `${longest(value.split(/\r?\n/))}\n`)).exitCode === 0;
}
