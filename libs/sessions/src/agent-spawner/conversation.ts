import { CLI_OPTIONS } from '#actions';
import type { JsonObject, SessionFields } from '#contracts';
import type { Attempt, Stopped } from '#engine/worker';
import type { Message } from '../api/views.js';
import { conversationToRework } from '../task-past.js';
import { confine } from './agent-sandbox.js';
import { HOOKS_NOT_RUN } from './handed-hooks.js';
import { OpenConversation } from './open-conversation.js';
import type { Conversation } from './open-conversation.js';
import { failureOf, reportedOutput } from './outcome.js';
import { buildPrompt, buildResumePrompt } from './prompt.js';
import type { PromptInput } from './prompt.js';
import { runAgent } from './run-agent.js';
import type { AgentExit, AgentRun } from './run-agent.js';
import { printsJson } from './runners/adapter.js';

const MAX_MESSAGES = 200;

/**
 * A continuation, and an author at rework, resume the CLI's own conversation. If that is missing or cannot be opened,
 * the agent starts anew with the whole prompt.
 */
export async function runConversation(
  fields: SessionFields,
  briefing: Omit<PromptInput, 'unread'>,
  run: AgentRun,
  known: JsonObject,
  attempt: Attempt,
): Promise<JsonObject> {
  const { sessionId, continuation } = fields;
  const { adapter, transcript } = run;
  const open = new OpenConversation(fields, attempt);
  const left = open.take();
  const { brief } = briefing;
  const toRework = brief && conversationToRework(brief.task, brief.changes, sessionId);
  const earlier = continuation ? (continuation.conversation ?? left) : toRework;
  let resumed: Conversation | undefined = printsJson(adapter) ? earlier : undefined;
  const warnings = new Set<string>();
  const warn = (text: string): void => {
    if (!warnings.has(text)) transcript.add({ kind: 'note', text });
    warnings.add(text);
  };

  run.warnings.forEach(warn);

  const start = async (): Promise<AgentExit> => {
    const confined = await confine(run.sandbox, { ...run.options, resume: resumed?.id });
    const { options } = confined;
    const launch = adapter.launch(options);
    launch.warnings.forEach(warn);
    for (const name of CLI_OPTIONS.idle)
      if (name in options.cliOptions) warn(`no agent CLI has a flag for ${name}, so it has no effect`);
    // Messages are taken last, so that a session that fails to start leaves them unread.
    const idempotencyKey = `${attempt.key}/${attempt.number}`;
    const { items } = await attempt.api(({ messages }) => messages.take(sessionId, { idempotencyKey }));
    // At rework the task may have been edited, so it is given again.
    const remembers = resumed !== undefined && continuation !== undefined && !adapter.forgetsStoppedTurn;
    const unread = attempt.number > 1 && !remembers ? await messagesTakenBy(sessionId, attempt) : items;
    const prompt = (remembers ? buildResumePrompt : buildPrompt)({ ...briefing, unread });
    transcript.add({ kind: 'prompt', text: prompt });
    if (resumed) open.save(resumed);
    const onConversation = (id: string): void => {
      open.save({ id, usage: resumed?.usage });
    };
    return runAgent(
      { ...run, ...confined, launch, prompt, earlierUsage: resumed?.usage ?? {}, onConversation },
      attempt,
    );
  };

  let exit = await start();
  if (resumed && couldNotResume(exit)) {
    warn(`conversation ${resumed.id} could not be resumed, so the agent starts anew: ${exit.error}`);
    resumed = undefined;
    exit = await start();
  }
  if (exit.error === undefined && run.options.hooks?.haveRun() === false) warn(HOOKS_NOT_RUN);
  // A worker that is shutting down may not get its output through.
  if ((attempt.signal.reason as Stopped | undefined)?.status !== 'interrupted') open.remove();

  const all = [...new Set([...warnings, ...run.warnings, ...exit.report.warnings])];
  const output = {
    ...exit.output,
    ...(printsJson(adapter) && reportedOutput(exit, resumed, attempt.secrets)),
    ...known,
    warnings: all.length > 0 ? all : undefined,
  };
  const failure = failureOf(exit, output);
  if (failure) throw failure;
  return output;
}

async function messagesTakenBy(sessionId: string, attempt: Attempt): Promise<Message[]> {
  const query = { order: 'desc', limit: MAX_MESSAGES } as const;
  const { items } = await attempt.api(({ messages }) => messages.list(sessionId, query));
  return items.filter(({ readBy }) => readBy === sessionId).reverse();
}

function couldNotResume({ blamed, report }: AgentExit): boolean {
  return blamed?.on === 'task' && report.conversationId === undefined;
}
