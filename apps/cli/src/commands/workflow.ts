import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { isInStream, WORKFLOW_STATUSES, WORKFLOW_VERBS } from '#contracts';
import type { JsonObject, WorkflowVerb } from '#contracts';
import type { Committed, Execution } from '#engine/api';
import { collect, connect, nextEvent } from '#sdk';
import type { WorkflowDetail } from '#workflows/api';
import { brief, table } from '../output/layout.js';
import type { Output } from '../output/output.js';
import { planWaves } from '../output/plan.js';
import { workflowDetail, workflowHeadline, workflowTable } from '../output/workflow.js';
import { connectAsUser, outputOf, printAll } from './command.js';
import { reconnecting } from './reconnecting.js';
import { followHooks, mayWait, waitOption } from './wait.js';

const VERBS: Record<WorkflowVerb, string> = {
  approve: "open the current stage's human gate",
  'request-approval': 'ask a person to open that gate',
  advance: 'try again what failed, or go on without an agent that will not run',
  reject: "send a workflow back to an earlier stage, or to its current stage's agent",
  pause: 'keep a workflow where it is',
  resume: 'let a paused workflow move again',
  cancel: 'end a workflow, and stop what its stage is running',
  discard: 'end a workflow whose request is not wanted',
};

interface StartFlags {
  id?: string;
  request?: string;
  input?: string;
  var?: JsonObject;
  wait?: boolean;
}

export function addWorkflowCommands(program: Command): void {
  const workflow = program.command('workflow').description("walk a request through a template's stages");

  workflow
    .command('start <template>')
    .description('start a workflow')
    .option('--request <id>', 'the request that it serves; hooks see it as {{requestId}}')
    .option('--input <text>', "what is wanted; each stage's agent is given it")
    .option('--var <name=value>', "a variable of the template's own; may be repeated", variable)
    .option('--id <id>', 'its id (default: WF-1, WF-2 and so on)')
    .addOption(waitOption())
    .action(async (template: string, flags: StartFlags, command: Command) => {
      const { id, request: requestId, input, var: variables } = flags;
      const started = await connectAsUser().workflows.start({ template, id, requestId, input, variables });
      await printWorkflowOutcome(started, outputOf(command), flags.wait);
    });

  for (const verb of WORKFLOW_VERBS) {
    const steer = workflow.command(`${verb} <id>`).description(VERBS[verb]);
    if (verb === 'reject')
      steer.option(
        '--to <stage>',
        'the stage to go back to (default: the latest in which someone reworks it)',
      );
    steer
      .option('--reason <text>', 'why; hooks see it as {{reason}}')
      .option('--stage <stage>', 'refuse unless the workflow is in this stage')
      .addOption(waitOption())
      .action(
        async (id: string, { wait, ...details }: { wait?: boolean; reason?: string }, command: Command) => {
          await printWorkflowOutcome(
            await connectAsUser().workflows.transition(id, verb, details),
            outputOf(command),
            wait,
          );
        },
      );
  }

  workflow
    .command('show <id>')
    .description("draw a workflow's stages, and say what it waits for")
    .action(async (id: string, _flags: object, command: Command) => {
      const hookline = connect();
      const found = await hookline.workflows.get(id);
      const isPlanAsked = found.waiting?.for === 'approval' && found.chainIds.length > 0;
      const graph = isPlanAsked && (await hookline.call('GET /v1/plan', { query: { workflow: found.id } }));
      outputOf(command).result(
        found,
        () => `${workflowDetail(found)}${graph ? `\n\n${planWaves(graph)}` : ''}`,
      );
    });

  workflow
    .command('list')
    .description('list workflows')
    .addOption(new Option('--status <status>', 'only those in one status').choices(WORKFLOW_STATUSES))
    .action((filter: { status?: string }, command: Command) => {
      const { workflows } = connect();
      return printAll(outputOf(command), {
        list: (page) => workflows.list({ ...filter, ...page }),
        describe: workflowTable,
        empty: 'No workflows. Start one with "hookline workflow start TEMPLATE".',
      });
    });

  workflow
    .command('templates')
    .description('list the templates in force')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().workflows.templates,
        describe: (templates) =>
          table(templates, {
            TEMPLATE: ({ name }) => name,
            VARIABLES: ({ variables }) => variables.join(', '),
            STAGES: ({ stages }) => brief(stages.join(' → ')),
          }),
        empty: 'No templates. Write one in .hookline/workflows/.',
      }),
    );
}

function variable(pair: string, given: JsonObject = {}): JsonObject {
  const [, name, value] = /^\s*([A-Za-z_]\w*)\s*=(.*)$/s.exec(pair) ?? [];
  if (name === undefined)
    throw new InvalidArgumentError('It must be NAME=VALUE, with a name of letters, digits and "_".');
  return { ...given, [name]: value };
}

async function printWorkflowOutcome(
  answer: Committed<WorkflowDetail>,
  output: Output,
  wait?: boolean,
): Promise<void> {
  if (!mayWait(output, wait)) {
    output.result(answer, () => workflowHeadline(answer));
    return;
  }
  const executions: Execution[] = await followHooks(output, answer.events);
  for (let position = answer.events.at(-1)?.position; ;) {
    const { hookline, now, later } = await reconnecting(output, async (hookline) => ({
      hookline,
      now: await hookline.workflows.get(answer.id),
      later:
        position === undefined
          ? []
          : (
              await collect((page) =>
                hookline.events.list({ ...page, after: page.after ?? String(position), subject: answer.id }),
              )
            ).items,
    }));
    executions.push(
      ...(await followHooks(
        output,
        later.filter((event) => isInStream(event, 'workflow')),
      )),
    );
    position = later.at(-1)?.position ?? position;
    if (now.waiting?.for !== 'hooks') {
      output.result({ ...now, events: answer.events, executions }, () => workflowHeadline(now));
      return;
    }
    // Later events may have outdated the workflow that was just read, so it is read again without waiting.
    if (later.length === 0) await nextEvent(hookline, { subject: answer.id, after: position });
  }
}
