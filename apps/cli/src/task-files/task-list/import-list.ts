import { HooklineError, KIB, LIMITS, NAME, NAME_RULE } from '#contracts';
import type { Diagnostic } from '#contracts';
import { Git } from '#git';
import { shellLine, Workspace } from '#workspace';
import { counted } from '#sdk/wording';
import { runningServer, withServer } from '../../commands/with-server.js';
import { diagnosticLines } from '../../output/diagnostics.js';
import { brief, table } from '../../output/layout.js';
import type { Output } from '../../output/output.js';
import { loadReadContext } from '../read-context.js';
import type { Warn } from './items.js';
import { readListFile } from './list-file.js';
import type { ListFile } from './list-file.js';
import { orderTasks, progressInFile, wavesOf } from './order.js';
import type { OrderedTask } from './order.js';
import { findChanges, requestOf, updateChain } from './update-chain.js';
import type { Outcome } from './update-chain.js';

export interface ListImport {
  path: string;
  chain?: string;
  tag?: string;
  dryRun?: boolean;
}

/** Leaves room in the task's event for its dependencies and its chain. */
const BODY_BYTES = LIMITS.eventBytes / 2;
const MAX_DEPENDENCIES = 1000;

export async function importTaskList(
  { path, chain, tag, dryRun }: ListImport,
  output: Output,
): Promise<void> {
  if (chain !== undefined && !NAME.test(chain))
    throw new HooklineError('invalid-request', `"${chain}" cannot be a chain's id, which is ${NAME_RULE}`);
  const { root } = Workspace.around(process.cwd());
  const found: (Pick<Diagnostic, 'severity' | 'line' | 'message'> & { file?: string })[] = [];
  const warn: Warn = (line, message, file) => found.push({ severity: 'warning', line, message, file });
  const read = await readListFile(path, root, tag, warn);
  const list = { ...read, chainId: chain ?? read.chainId };
  const print = (result: object, text: string): void => {
    const diagnostics = found
      .map((each) => ({ ...each, file: each.file ?? list.file, column: 1 }))
      .sort((a, b) => a.line - b.line);
    output.result({ ...result, diagnostics }, () => [...diagnosticLines(diagnostics), text].join('\n'));
  };

  // `findChanges` orders the tasks again, by their state in the chain, and warns then.
  const tasks = orderTasks(list.tasks, progressInFile, () => undefined);
  const errors = tasks.length === 0 ? [{ line: 1, message: noTasksIn(path) }] : tasks.flatMap(overLimits);
  if (errors.length > 0) {
    found.push(...errors.map((each) => ({ ...each, severity: 'error' as const })));
    print({}, 'Imported nothing.');
    process.exitCode = 1;
    return;
  }
  const options = { root, isNamed: chain !== undefined, warn };
  if (dryRun) {
    await findChanges(list, await runningServer(), options);
    const waves = wavesOf(tasks);
    const chains = [{ id: list.chainId, title: list.title }];
    print({ chains, tasks: tasks.map((task) => requestOf(task, list)), waves }, preview(list, tasks, waves));
  } else {
    const outcome = await withServer((hookline) => updateChain(list, hookline, options), {
      writes: true,
      output,
    });
    print(outcome, summary(list, outcome));
  }
  await noteIfUncommitted(list, output);
}

/** Worktrees start from the target branch, and an agent's permissions may keep it from reading outside its own. */
async function noteIfUncommitted({ file }: ListFile, output: Output): Promise<void> {
  const { root, workspace } = await loadReadContext();
  const branch = workspace.config.landing?.into;
  if (branch === undefined) return;
  const git = new Git(root, new AbortController().signal);
  if ((await git.ask('cat-file', '-e', `refs/heads/${branch}:./${file}`)) === undefined)
    output.note(
      `${file} is not committed on ${branch}, so no worktree has it. Agents are told where it is; commit its folder there, and all of them can read it.`,
    );
}

function noTasksIn(path: string): string {
  return `no task was found for certain, such as "- [ ] T001 Add the form" or "### Step 1: Add the form"; to have a planner make tasks of this, run: hookline plan --file ${/^[\w./-]+$/.test(path) ? path : shellLine(path)}`;
}

function overLimits({
  id,
  line,
  file,
  body,
  dependsOn,
}: OrderedTask): { line: number; file?: string; message: string }[] {
  if (Buffer.byteLength(body) > BODY_BYTES)
    return [
      {
        line,
        file,
        message: `the text of ${id} is over the limit of ${BODY_BYTES / KIB} KiB; move some of it to the spec`,
      },
    ];
  if (dependsOn.length > MAX_DEPENDENCIES)
    return [
      {
        line,
        file,
        message: `${id} would wait for more than ${MAX_DEPENDENCIES} tasks; put a heading among them`,
      },
    ];
  return [];
}

function summary({ chainId, file }: ListFile, { chains, tasks }: Outcome): string {
  const naming = (words: string, subjects: string[]): string | false =>
    subjects.length > 0 && `${words}: ${subjects.join(', ')}`;
  const had = tasks.present.length > 0 ? ` Left ${counted(tasks.present.length, 'task')} unchanged.` : '';
  return [
    `Imported ${counted(tasks.added.length, 'task')} into chain ${chainId}.${had}`,
    chains.present.length > 0 && naming('Added', tasks.added),
    naming('Updated', tasks.updated),
    naming(`Cancelled, as they are now finished in ${file}`, tasks.cancelled),
    naming('No longer in the file, and kept until you run "hookline task cancel"', tasks.missing),
    chains.reopened.length > 0 && 'The chain was complete, and is open again.',
  ]
    .filter(Boolean)
    .join('\n');
}

function preview({ chainId }: ListFile, tasks: OrderedTask[], waves: string[][]): string {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const rows = waves.flatMap((ids, index) => ids.map((id) => ({ ...byId.get(id), wave: index + 1 })));
  const columns = table(rows, {
    WAVE: ({ wave }) => wave,
    TASK: ({ id }) => id,
    STATUS: ({ status, testsFirst }) => (testsFirst ? `${status}, tests first` : status),
    AFTER: ({ dependsOn }) => brief(dependsOn?.join(', '), 40),
    TITLE: ({ title }) => brief(title),
  });
  return `${columns}\nRead ${counted(tasks.length, 'task')} in ${counted(waves.length, 'wave')} for chain ${chainId}, and imported nothing.`;
}
