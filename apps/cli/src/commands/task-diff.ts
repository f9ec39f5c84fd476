import type { Command } from 'commander';
import { connect } from '#sdk';
import { plain } from '../output/output.js';
import { outputOf } from './command.js';

interface DiffFlags {
  stat?: boolean;
  path?: string;
  commit?: string;
  since?: string;
}

export function addDiffCommand(task: Command): void {
  task
    .command('diff <id>')
    .description("show a task's changes, with generated files last")
    .option('--stat', 'only the files, with how much each has changed')
    .option('--path <path>', 'only one file or folder, from the top of the repository')
    .option('--commit <sha>', 'an earlier submission')
    .option('--since <sha>', 'only what has changed since an earlier submission')
    .action(async (id: string, flags: DiffFlags, command: Command) => {
      const { tasks } = connect();
      let whole = await tasks.diff(id, flags);
      while (whole.next !== null) {
        const page = await tasks.diff(id, { ...flags, commit: whole.commitHash, after: whole.next });
        whole = { ...page, diff: whole.diff + page.diff };
      }
      const nothing = `It has changed nothing${flags.path === undefined ? '' : ` in ${flags.path}`}.`;
      outputOf(command).result(whole, () => plain(whole.diff).replace(/\n$/, '') || nothing);
    });
}
