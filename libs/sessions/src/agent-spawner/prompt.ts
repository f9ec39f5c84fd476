import type { TaskDetail } from '#attention/api';
import { taskSubject } from '#contracts';
import type { SessionFields } from '#contracts';
import type { Task } from '#tasks/api';
import type { WorkflowDetail } from '#workflows/api';
import type { Message } from '../api/views.js';
import type { AgentSandbox } from './agent-sandbox.js';
import { authorSections, reworkSections } from './author-brief.js';
import { COMMANDS_SERVER } from './mcp-servers.js';
import type { TaskBrief } from './read-brief.js';
import { reviewerSections } from './reviewer-brief.js';
import { bullets, codeList, joined, section } from './sections.js';

export interface PromptInput extends Pick<
  SessionFields,
  'roleName' | 'role' | 'prompt' | 'context' | 'call' | 'continuation'
> {
  opening: string;
  task?: TaskDetail;
  brief?: TaskBrief;
  workflow?: WorkflowDetail;
  unread: Message[];
  /** Whether the agent certainly has Hookline's MCP tools. */
  hasTools: boolean;
  sandbox?: AgentSandbox;
}

const ANSWER = 'Print your answer, and exit.';
const TOOLS =
  'The tools of the `hookline` MCP server do the same as these commands (`transition_task`, `get_diff`, `ask`, `add_task`, ' +
  '`request_approval` and others). Prefer them: they work where your shell is restricted. `read_inbox` has any new messages for you.';

const ASK =
  'If you cannot go on without a decision that only a person can make, run `hookline ask "your question"` ' +
  '(with `--option` for each choice), and then end your turn. You are started again with the answer.';

const SANDBOX =
  'You may run any command. You can write in this folder and in `$TMPDIR`, and reach the package registries. The rest of the ' +
  "home folder, other hosts and this machine's servers are closed, and all that you start ends with your turn. " +
  '`cat $HOOKLINE_REFUSALS` lists what was refused, each with the command by which a person can allow it. If you cannot do ' +
  'without one, do not work around it: ask, and quote that command.';
const UNCHANGING = "The tracked files and git's own are read-only for you. Keep scratch files in `$TMPDIR`.";

export function buildPrompt(briefing: PromptInput): string {
  const { roleName, role, opening, prompt = '', task, brief, workflow, context, continuation } = briefing;
  const instructions = [opening, role.systemPrompt ?? '', role.prompt ?? '', prompt].filter(
    (text) => text.trim() !== '',
  );
  return joined([
    ...(instructions.length > 0 ? instructions : [`You are the ${roleName} agent.`]),
    section(
      'What the person asked for',
      task?.request,
      task?.request && 'The task below is one part of that.',
    ),
    task && `## Task ${taskSubject(task.id, task.chainId)}: ${task.title}\n\n${task.body}`,
    workflow && `## Workflow ${workflow.id}, stage ${workflow.stageName}\n\n${workflow.input ?? ''}`,
    Object.keys(context).length > 0 && `## Context\n\n${JSON.stringify(context, undefined, 2)}`,
    ...(brief?.for === 'author' ? authorSections(brief) : []),
    ...(brief?.for === 'reviewer' ? reviewerSections(brief, roleName) : []),
    !brief && section('Why it was last rejected', (task ?? workflow)?.lastRejection),
    briefing.sandbox && section('Your sandbox', SANDBOX, briefing.sandbox.unchanging && UNCHANGING),
    section('What has happened so far', bullets(continuation?.history ?? [])),
    buildResumePrompt(briefing),
  ]);
}

/** The end of every prompt, and all that an agent needs when it resumes its conversation. */
export function buildResumePrompt({
  role,
  task,
  brief,
  workflow,
  unread,
  call,
  continuation,
  hasTools,
  sandbox,
}: PromptInput): string {
  const finish = call ? ANSWER : workflow ? howToFinishStage(workflow) : howToFinish(task);
  const commands = codeList(role.allowCommands ?? []);
  return joined([
    ...(brief?.for === 'author' ? reworkSections(brief) : []),
    continuation && `## Why you are started again\n\n${continuation.reason}`,
    unread.length > 0 &&
      `## Unread messages\n\n${unread.map(({ from = 'unknown', content }) => `- ${from}: ${content}`).join('\n')}`,
    hasTools &&
      !sandbox &&
      commands &&
      `## Commands\n\nYou may run these, with any arguments: ${commands}. ` +
        `If your shell or its sandbox refuses one, use the \`run\` tool of the \`${COMMANDS_SERVER}\` MCP server.`,
    `## How to finish\n\n${finish}`,
    finish !== ANSWER && ASK,
    hasTools && finish !== ANSWER && TOOLS,
  ]);
}

function howToFinish(task: Task | undefined): string {
  const id = task && taskSubject(task.id, task.chainId);
  if (task?.status === 'in-review') {
    return `Run \`hookline task approve ${id}\`, or \`hookline task reject ${id} --reason "what must change"\`, with \`--comment "FILE:LINE:TEXT"\` for each remark on a line.`;
  }
  const submit =
    `run \`hookline task submit ${id} --reason "SUMMARY"\`. The summary is for the reviewer and for later tasks: say what you changed, ` +
    'how you tested it, and what you left undone. If the task rightly needs no change to any file, add `--no-changes`.';
  if (task?.status === 'in-progress') return `When the work is done, ${submit}`;
  if (task?.status === 'todo') return `Run \`hookline task start ${id}\`, do the work, then ${submit}`;
  return ANSWER;
}

function howToFinishStage({ id, stages, stageIndex, chainIds, lastRejection }: WorkflowDetail): string {
  const gate = stages[stageIndex]?.gate;
  const lines = [
    stages.slice(stageIndex).some((stage) => stage.gate.type === 'chain_complete') &&
      'Plan work as chains of tasks: `hookline chain add CHAIN --title TITLE [--depends-on OTHER]`, then ' +
        '`hookline task add CHAIN/ID --title TITLE --body TEXT` for each task, in order. Your chains join this workflow.',
    chainIds.length > 0 &&
      `Its chains so far: ${chainIds.join(', ')}. \`hookline chain show CHAIN\` lists the tasks of one.`,
    chainIds.length > 0 &&
      lastRejection !== undefined &&
      'To rework the plan, use `hookline task edit` or `hookline task cancel` on tasks that have not started. ' +
        'Work that follows a complete chain needs a new chain.',
    gate?.type === 'chain_complete' &&
      'This stage ends when its chains are complete. `hookline chain start CHAIN` starts one; ' +
        '`hookline task start|submit|approve CHAIN/ID` moves a task.',
    gate?.type === 'human_approval' &&
      `A person must approve this stage. When your work is ready, run \`hookline workflow request-approval ${id}\`, and exit.`,
    gate?.type === 'verification_pass' &&
      `When you exit, Hookline runs these, and each must succeed: ${codeList(gate.commands ?? [])}.`,
    gate?.type === 'auto' && 'This stage ends when you exit.',
    `\`hookline workflow show ${id}\` says where the workflow stands.`,
  ];
  return bullets(lines);
}
