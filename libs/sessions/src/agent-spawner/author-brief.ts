import type { TaskDetail } from '#attention/api';
import { shortened, taskSubject } from '#contracts';
import type { Landing } from '#contracts';
import type { Change } from '#history/api';
import type { Task } from '#tasks/api';
import { answersIn, currentRound } from '../task-past.js';
import { bullets, codeList, section } from './sections.js';
import type { Section } from './sections.js';

export interface AuthorBrief {
  for: 'author';
  task: TaskDetail;
  changes: Change[];
  dependencies: Task[];
  landing?: Landing;
}

const SUMMARY_CHARACTERS = 2000;

export function authorSections(brief: AuthorBrief): Section[] {
  const { dependencies, landing, task } = brief;
  return [
    section('The tasks that it builds on', bullets(dependencies.map(describeDependency))),
    landing && section('How your work is checked', ...checks(landing, task)),
    section('Questions that a person has answered', bullets(earlierAnswers(brief))),
  ];
}

/** Why the work has come back. A conversation that is resumed is told this too. */
export function reworkSections({ task, changes }: AuthorBrief): Section[] {
  const [start] = currentRound(changes);
  const ending = changes.findLast(({ type }) => type === 'task:reverted' || type === 'task:completed');
  return [
    ending?.type === 'task:reverted' &&
      section(
        'Why it was reverted',
        ending.reason,
        'The task was done once, and that work was taken out. Do it anew.',
      ),
    start?.type === 'task:reopened' &&
      section(
        'Why it was reopened',
        start.reason ?? 'No reason was given. See what the task still lacks, or ask.',
        'The task was done once. Do what is asked now, and not the whole task again.',
      ),
    task.lastRejection &&
      section(
        'Why it was last rejected',
        task.lastRejection,
        'Your earlier work is still there. Deal with each point, and say in your summary how you did.',
      ),
  ];
}

function describeDependency({ id, chainId, title, status, summary }: Task): string {
  const name = `${taskSubject(id, chainId)} (${status}): ${title}`;
  return summary === undefined ? name : `${name}\n${shortened(summary, SUMMARY_CHARACTERS)}`;
}

function checks({ verify, protect = [], into }: Landing, { target = into, testsFirst }: Task): Section[] {
  const commands = codeList(verify.map(({ command }) => command));
  const added = protect.filter((pattern) => !pattern.startsWith('!'));
  const freed = protect.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : []));
  return [
    commands &&
      (testsFirst
        ? `Your new tests may fail ${commands} until later tasks pass them. Do not skip them, or write the code for them.`
        : `Once it is approved, it is merged with ${target}, and lands only if these pass: ${commands}. Run them before you submit.`),
    "The commit that lands has the message of your first commit, or else the task's title. If the project has a form for commit messages, submit with `--message`.",
    'Your submit is refused if any of your commits holds a secret, or a file over 10 MiB. Delete your scratch files.',
    'The work waits for a person if you do any of these, so do them only where the task needs it:',
    bullets([
      'Skip or focus a test, or delete tests and no code.',
      "Change `.hookline/`, CI's files, git hooks, or an agent CLI's settings or instructions.",
      commands && 'Change a script that those commands run.',
      added.length > 0 && `Change ${codeList(added)}.`,
    ]),
    freed.length > 0 && `You are free to change ${codeList(freed)}.`,
  ];
}

/** An answer since the last submission is in the notes of the session that asked, and of its successors. */
function earlierAnswers({ changes }: AuthorBrief): string[] {
  const round = currentRound(changes);
  return answersIn(round.slice(0, round.findLastIndex(({ type }) => type === 'task:submitted') + 1));
}
