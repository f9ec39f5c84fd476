import { trailersOf } from '#checkouts/git';
import { firstCharacters } from '#contracts';
import { pathList, tipOf } from '#git';
import type { Git } from '#git';
import type { AuditAnswer, AuditedTask, AuditRequest, Standing } from '../questions.js';
import { applyChange } from './apply-change.js';
import { readCommits } from './commit-log.js';
import type { LoggedCommit } from './commit-log.js';
import { commitThatBrought } from './history.js';

const MOST_TRIED = 20;

export async function auditTarget(git: Git, { target, since, tasks }: AuditRequest): Promise<AuditAnswer> {
  const tip = await tipOf(git, target);
  if (tip === undefined) return { refusal: `there is no branch "${target}"` };
  const standings: Standing[] = [];
  for (const { subject, approved, landed } of tasks) {
    const commit =
      landed === undefined && (await git.commitOf(approved)) && (await commitThatBrought(git, tip, approved));
    if (commit) standings.push({ subject, isHeld: true, commit });
  }

  const landed = tasks.filter((task) => task.landed !== undefined);
  if (landed.length === 0 || tip === since) return { tip, standings };
  const isForward = since !== undefined && (await git.contains(tip, since));
  const news = isForward ? await readCommits(git, '--first-parent', `${since}..${tip}`) : undefined;
  if (news?.every(({ message }) => trailersOf(message).task !== undefined)) return { tip, standings };

  const history = await TargetHistory.read(git, target, tip, landed);
  for (const task of landed.toReversed())
    if (!news || !task.isHeld || history.isTouched(task, news))
      standings.push(await history.standingOf(task));
  return { tip, standings: standings.reverse() };
}

class TargetHistory {
  private readonly replacements = new Map<string, string>();

  private constructor(
    private readonly git: Git,
    private readonly target: string,
    private readonly tip: string,
    private readonly landings: Map<string, LoggedCommit>,
    private readonly subjects: Map<string | undefined, string>,
    /** The commits behind those landings that the target no longer has. */
    private readonly lost: Set<string>,
    /** The target's first-parent history, newest first. */
    private readonly line: LoggedCommit[],
  ) {}

  static async read(git: Git, target: string, tip: string, tasks: AuditedTask[]): Promise<TargetHistory> {
    const hashes = tasks.flatMap(({ landed }) => landed ?? []);
    const parts = tasks.flatMap(({ own }) => own ?? []);
    const landings = await readCommits(git, '--no-walk', '--ignore-missing', tip, ...hashes, ...parts);
    const known = landings.map(({ hash }) => hash);
    const base = await git.ask('merge-base', '--octopus', ...known);
    // With a landing that git has pruned, its replacement may be anywhere.
    const isBounded = base !== undefined && hashes.every((hash) => known.includes(hash));
    return new TargetHistory(
      git,
      target,
      tip,
      new Map(landings.map((commit) => [commit.hash, commit])),
      new Map(tasks.map(({ landed, subject }) => [landed, subject])),
      new Set(await git.lines('rev-list', ...known, '--not', tip)),
      await readCommits(
        git,
        '--first-parent',
        ...(isBounded ? [`${base}..${tip}`] : ['--max-count=5000', tip]),
      ),
    );
  }

  isTouched({ landed = '' }: AuditedTask, by: LoggedCommit[]): boolean {
    const landing = this.landings.get(landed);
    return !landing || by.some((commit) => changeSameFile(commit, landing));
  }

  /** Newer tasks are asked about first, since they may show where an older one's work has gone. */
  async standingOf(task: AuditedTask): Promise<Standing> {
    const { subject, landed = '' } = task;
    const whole = this.landings.get(landed);
    const landing = this.landings.get(task.own ?? landed) ?? whole;
    const commit = whole && !this.lost.has(landed) ? landed : await this.replacementOf(task, landing);
    const gone = (reason: string): Standing => ({ subject, isHeld: false, reason });
    if (commit === undefined) return gone(`${this.target} was reset or rewritten, and no longer has it`);
    if (!landing) return { subject, isHeld: true, commit };

    const place = this.line.findIndex(({ hash }) => hash === commit);
    // A replacement is looked at too, since an amend keeps a commit's message whatever it takes out.
    const since = this.line.slice(0, place < 0 ? undefined : place + Number(commit !== landed));
    const later = since.filter((each) => each.hash === commit || changeSameFile(each, landing));
    const byPeople = later.filter((each) => each.hash === commit || this.taskOf(each) === undefined);
    if (byPeople[0] && !(await this.isIn(this.tip, landing))) {
      const revert = await this.revertOf(landing, commit, byPeople);
      if (revert || !task.isHeld || (await this.isOutOf(this.tip, landing)))
        return gone(`${describeCommit(revert ?? byPeople[0])} took it off ${this.target}`);
    }
    return { subject, isHeld: true, commit, note: this.noteOn(landing, later) };
  }

  private async replacementOf(
    { approved, landed = '' }: AuditedTask,
    landing?: LoggedCommit,
  ): Promise<string | undefined> {
    let commit = this.line.findLast(({ message }) => trailersOf(message).approved === approved)?.hash;
    const candidates = landing ? this.line.filter((each) => changeSameFile(each, landing)).reverse() : [];
    for (const { hash } of candidates.slice(-MOST_TRIED))
      commit ??= landing && (await this.isIn(hash, landing)) ? hash : undefined;
    // Work that was squashed with a later task's changes to the same lines shows only through that task.
    const isChanged = landing && commit === undefined && !(await this.isOutOf(this.tip, landing));
    for (const [newer, replacement] of isChanged ? this.replacements : [])
      commit ??= (await this.git.contains(newer, landed)) ? replacement : undefined;
    if (commit !== undefined) this.replacements.set(landed, commit);
    return commit;
  }

  private async revertOf(
    { hash }: LoggedCommit,
    commit: string,
    among: LoggedCommit[],
  ): Promise<LoggedCommit | undefined> {
    const revertOf = (hashes: string[]): LoggedCommit | undefined =>
      among.find(
        (each) =>
          hashes.some((one) => each.message.includes(`This reverts commit ${one}`)) && !revertOf([each.hash]),
      );
    return revertOf([commit, ...(await this.git.lines('rev-list', `${hash}^..${hash}`))]);
  }

  private noteOn({ changes }: LoggedCommit, later: LoggedCommit[]): string | undefined {
    const undone = [...changes].flatMap(([path, { from }]) => {
      const last = later.find((each) => each.changes.has(path));
      return last?.changes.get(path)?.to === from ? { path, last } : [];
    });
    const last = undone[0]?.last;
    const task = last && this.taskOf(last);
    return (
      last &&
      `Its change to ${pathList(undone.map(({ path }) => path))} was undone by ${task ? `task ${task}` : describeCommit(last)}.`
    );
  }

  private taskOf({ hash, message }: LoggedCommit): string | undefined {
    return this.subjects.get(hash) ?? trailersOf(message).task;
  }

  private isIn(commit: string, { hash, parent = hash }: LoggedCommit): Promise<boolean> {
    return changesNothing(this.git, commit, { from: parent, to: hash });
  }

  private isOutOf(commit: string, { hash, parent = hash }: LoggedCommit): Promise<boolean> {
    return changesNothing(this.git, commit, { from: hash, to: parent });
  }
}

async function changesNothing(
  git: Git,
  commit: string,
  change: { from: string; to: string },
): Promise<boolean> {
  const { tree, conflicts } = await applyChange(git, commit, change);
  return !conflicts && tree === (await git.run('rev-parse', `${commit}^{tree}`));
}

function changeSameFile(a: LoggedCommit, b: LoggedCommit): boolean {
  return [...a.changes.keys()].some((path) => b.changes.has(path));
}

function describeCommit({ hash, message }: LoggedCommit): string {
  return `commit ${hash.slice(0, 8)} (${firstCharacters(message.split('\n', 1).join(''), 80)})`;
}
