import { describeFinding, needsPerson } from '#contracts/findings';
import { Git } from '#git';
import { findingsOf, refusalsIn } from '#review/git-worker';

/** Judges each of a repository's latest commits as if it were a task. The arguments are its folder and its `verify` commands. */

const COMMITS = 200;

const [folder = '.', ...verify] = process.argv.slice(2);
const git = new Git(folder, new AbortController().signal);
const commits = await git.lines(
  'rev-list',
  '--no-merges',
  '--min-parents=1',
  `--max-count=${COMMITS}`,
  'HEAD',
);
const counts = { commits: commits.length, refused: 0, held: 0, onProtectedPaths: 0, noted: 0 };

for (const to of commits) {
  const range = { from: `${to}^`, to };
  const refusals = await refusalsIn(git, { ...range, known: [] }, []);
  const findings = await findingsOf(git, range, { verify, protect: [] });
  const held = findings.filter((each) => needsPerson(each) && each.kind !== 'protected-file');
  if (refusals.length > 0) counts.refused++;
  else if (held.length > 0) counts.held++;
  else if (findings.some(needsPerson)) counts.onProtectedPaths++;
  else if (findings.length > 0) counts.noted++;
  for (const line of [...refusals, ...held.map(describeFinding)]) console.log(`${to.slice(0, 8)} ${line}`);
}
console.log(counts);
