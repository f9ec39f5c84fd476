import { Option } from 'commander';
import type { Command } from 'commander';
import { connect } from '#sdk';
import { attentionList } from '../output/attention.js';
import { reportAsText } from '../output/report.js';
import { connectAsUser, outputOf } from './command.js';
import { moment } from './range.js';
import { withServer } from './with-server.js';

export function addReportCommands(program: Command): void {
  program
    .command('report')
    .description('show what has landed, what needs you, and what it cost')
    .option('--since <time>', 'from a time (2030-01-31T18:00), or from how long ago (default: 24h)', moment)
    .addOption(new Option('--markdown', 'write Markdown, for a chat or an issue').conflicts('json'))
    .action(async ({ since, markdown }: { since?: string; markdown?: boolean }, command: Command) => {
      const report = await withServer((hookline) => hookline.report({ since }), {
        writes: false,
        output: outputOf(command),
      });
      const describe = markdown
        ? (await import('../output/report-markdown.js')).reportAsMarkdown
        : reportAsText;
      outputOf(command).result(report, () => describe(report));
    });

  const attention = program.command('attention').description('see what needs a person');
  attention
    .command('list', { isDefault: true })
    .description('list each thing with the command that deals with it')
    .action(async (_flags: object, command: Command) => {
      const { items } = await connect().attention.list();
      outputOf(command).result(items, () =>
        items.length === 0 ? 'Nothing needs you.' : attentionList(items, Infinity),
      );
    });
  attention
    .command('dismiss <id>')
    .description('take a failure or a message off the list')
    .action(async (id: string, _flags: object, command: Command) => {
      outputOf(command).result(await connectAsUser().attention.dismiss(id), () => 'Dismissed.');
    });
}
