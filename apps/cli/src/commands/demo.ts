import type { Command } from 'commander';
import { outputOf } from './command.js';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('run a small night of scripted agents in a temporary repository')
    .option('--keep', 'keep the repository, to look around in it')
    .action(async ({ keep = false }: { keep?: boolean }, command: Command) => {
      const { runDemo } = await import('../demo/demo.js');
      await runDemo(outputOf(command), keep);
    });
}
