import { createInterface } from 'node:readline/promises';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import { contentOf, readContent } from '#hooks';
import { latestPosition, nextEvent } from '#sdk';
import { wavesOf } from '#sdk/wording';
import type { PlanGraph } from '#tasks/api';
import type { WorkflowDetail } from '#workflows/api';
import { indented } from '../output/layout.js';
import { plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { planWaves } from '../output/plan.js';
import { connectAsUser, outputOf } from './command.js';
import { reconnecting } from './reconnecting.js';

interface PlanFlags {
  file?: string;
  chain?: string;
  yes?: boolean;
}

type Plan = { workflow: WorkflowDetail; graph: PlanGraph };

type Verdict = { verb: 'approve' | 'discard' } | { verb: 'reject'; reason: string };

export function addPlanCommand(program: Command): void {
  program
    .command('plan [request...]')
    .description('have a planner write the tasks for a request, see them, and start them')
    .option('--file <path>', 'read the request from a text document of any form; "-" is stdin')
    .option('--chain <id>', "a new chain for the tasks (default: from the request's first words)")
    .option('--yes', 'start the tasks without asking')
    .action(async (words: string[], { file, chain: chainId, yes }: PlanFlags, command: Command) => {
      const parts = [words.join(' '), file === undefined ? '' : await readDocument(file)];
      const request = parts.join('\n\n').trim();
      if (request === '') command.error('error: say what you want, or name a document with --file');
      const { id } = await connectAsUser().workflows.plan({ request, chainId });
      const output = outputOf(command);
      print(await followPlan(id, yes, output), output);
    });
}

async function readDocument(file: string): Promise<string> {
  const content =
    file === '-' ? contentOf(await buffer(process.stdin)) : await readContent(process.cwd(), file);
  if ('text' in content && content.text.trim() !== '') return content.text;
  throw new HooklineError(
    'invalid-request',
    `${file}: ${'error' in content ? content.error : 'it is empty'}`,
  );
}

async function followPlan(id: string, yes: boolean | undefined, output: Output): Promise<Plan> {
  const isInteractive = output.isLive && process.stdin.isTTY;
  for (;;) {
    output.note(
      `The planner is at work, in workflow ${id}. It goes on if you leave; "hookline watch" shows it.`,
    );
    const workflow = await untilPlanned(id, isInteractive, output);
    const graph = await connectAsUser().call('GET /v1/plan', { query: { workflow: id } });
    if (wavesOf(graph).length === 0) throw await discardEmpty(workflow);
    output.text(`\n${planWaves(graph)}\n`);

    const isAsked = workflow.waiting?.for === 'approval';
    const verdict: Verdict | undefined = !isAsked
      ? undefined
      : yes
        ? { verb: 'approve' }
        : isInteractive
          ? await askForVerdict()
          : undefined;
    if (!verdict) return { workflow, graph };
    const { verb, ...remark } = verdict;
    // With the version, the answer is refused if someone else has approved or sent back the plan meanwhile.
    const moved = await connectAsUser().workflows.transition(id, verb, {
      ...remark,
      ifVersion: workflow.version,
    });
    if (verb !== 'reject') return { workflow: moved, graph };
  }
}

/** Waits until the gate asks, or until someone else has opened it. */
async function untilPlanned(id: string, isInteractive: boolean, output: Output): Promise<WorkflowDetail> {
  for (let told: string | undefined; ;) {
    const [hookline, after, workflow] = await reconnecting(
      output,
      async (client) => [client, await latestPosition(client), await client.workflows.get(id)] as const,
    );
    const { status, waiting, stages, lastSessionId } = workflow;
    if (status === 'cancelled' || status === 'discarded')
      throw new HooklineError('transition-refused', `workflow ${id} was ${status}`);
    if (!waiting || stages.some(({ approval }) => approval) || waiting.for === 'chains') return workflow;

    const session = lastSessionId === undefined ? undefined : await hookline.sessions.get(lastSessionId);
    // A planner that has asked for approval may still be changing its plan.
    if (waiting.for === 'approval' && session?.status !== 'running') return workflow;
    if (session?.question && isInteractive) {
      const { questionId, text, options } = session.question;
      const answer = await ask(
        `\nThe planner asks: ${plain(text)}${options ? ` [${plain(options.join(' | '))}]` : ''}\n> `,
      );
      if (answer) await connectAsUser().questions.answer(questionId, answer);
      if (answer !== undefined) continue;
    }
    if (waiting.needsPerson && waiting.for !== 'approval')
      throw new HooklineError('transition-refused', `workflow ${id} waits: ${waiting.reason}`, {
        workflowId: id,
      });
    // A queued planner may lack its agent CLI or a worker, or wait for a usage limit to end.
    if (session?.waiting !== undefined && session.waiting !== told)
      output.note(`The planner waits: ${plain(session.waiting)}`);
    told = session?.waiting;
    await nextEvent(hookline, { after });
  }
}

async function discardEmpty({ id, lastSessionId }: WorkflowDetail): Promise<HooklineError> {
  const { workflows, sessions } = connectAsUser();
  const said = lastSessionId && (await sessions.get(lastSessionId)).output?.stdout;
  await workflows.transition(id, 'discard', { reason: 'the planner wrote no task' });
  const answer = typeof said === 'string' && said.trim() !== '' ? `. It said:\n${indented(said.trim())}` : '';
  return new HooklineError('transition-refused', `the planner wrote no task${answer}`, { workflowId: id });
}

async function askForVerdict(): Promise<Verdict | undefined> {
  for (;;) {
    const answer = await ask('Start it? Type yes, no, or what the planner should change: ');
    if (answer === undefined) return undefined;
    if (/^y(es)?$/i.test(answer)) return { verb: 'approve' };
    if (/^no?$/i.test(answer)) return { verb: 'discard' };
    if (answer !== '') return { verb: 'reject', reason: answer };
  }
}

/** There is no answer after Ctrl-C or Ctrl-D. */
async function ask(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return (await terminal.question(question)).trim();
  } catch {
    return undefined;
  } finally {
    terminal.close();
  }
}

function print({ workflow, graph }: Plan, output: Output): void {
  const { id, status, waiting } = workflow;
  output.result({ ...workflow, waves: wavesOf(graph) }, () => {
    if (status === 'discarded') return 'The plan is discarded.';
    if (waiting?.for !== 'approval') return 'The plan is approved. "hookline watch" follows it.';
    return [
      'Nothing has started. "hookline task show TASK" shows one in full.',
      `  hookline workflow approve ${id}                start it`,
      `  hookline workflow reject ${id} --reason TEXT   send it back to the planner`,
      `  hookline workflow discard ${id}                drop it`,
    ].join('\n');
  });
}
