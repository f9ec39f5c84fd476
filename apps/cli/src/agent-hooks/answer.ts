import { existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { GUARDED_EVENTS, HANDED_HOOKS, HOOK_ADAPTERS, isFromCopilot, STEERED_SESSION } from '#agent-hooks';
import type { HookCall } from '#agent-hooks';
import { GUARDED_AGENT_EVENTS, hasCode, messageOf, parseJsonObject } from '#contracts';
import type { AgentVerdict, JsonObject, Vendor } from '#contracts';
import { ancestors, findServer, isUnlistened } from '#workspace';

/** Runs before each tool call, so it avoids the stdin and stdout streams, which are slow to load. */
export async function answerHook(named: Vendor): Promise<void> {
  const input = parseJsonObject(readFileSync(0, 'utf8').trim());
  if (!input) {
    const cause = '"hookline agents hook" takes a JSON object on stdin.';
    if (process.env[GUARDED_EVENTS]) throw new Error(cause);
    warn(named, `Hookline did not check this call: ${cause}`);
    return;
  }
  const cli = named === 'claude' && isFromCopilot(input) ? 'copilot' : named;
  const adapter = HOOK_ADAPTERS[cli];
  const call = adapter.read(input);
  if (!call || process.env[HANDED_HOOKS]?.split(',').includes(`${cli}/${call.type}`)) return;
  // Claude Code runs a hook where its agent is, which may be outside the project.
  const folder = process.env.CLAUDE_PROJECT_DIR || process.cwd();
  if (cli !== named && ancestors(folder).some((path) => existsSync(join(path, adapter.file)))) return;

  const { denied, reason = '', warning } = await verdictOn(cli, call, folder);
  if (denied) print(adapter.deny(call.type, reason));
  else if (warning !== undefined) warn(cli, warning);

  const sessionId = process.env[STEERED_SESSION];
  // A call with an `agent_id` is a subagent's, whose context its parent never sees.
  if (sessionId === undefined || call.type !== 'agent:tool-finished' || 'agent_id' in input) return;
  const unread = await (await import('./unread-messages.js')).takeUnreadMessages(sessionId, folder);
  const news = [newRefusals(), unread].filter(Boolean).join('\n\n');
  if (news !== '') print(adapter.tell(news, input));
}

/** What the sandbox has refused since the agent was last told. A program's own error seldom says that it was the sandbox. */
function newRefusals(): string | undefined {
  const { HOOKLINE_REFUSALS: log, TMPDIR: folder } = process.env;
  if (!log || !folder) return undefined;
  const [all, mark] = [readFileSync(log, 'utf8'), join(folder, '.hookline-told')];
  const told = existsSync(mark) ? readFileSync(mark, 'utf8') : '';
  if (all !== told) writeFileSync(mark, all);
  return all.slice(told.length).trim();
}

/** Each step loads its code only if the one before it has not settled the call. */
async function verdictOn(cli: Vendor, call: HookCall, folder: string): Promise<AgentVerdict> {
  if (process.env[GUARDED_EVENTS]?.split(',').includes(call.type))
    return (await import('./in-session.js')).verdictInSession(cli, call, folder);
  try {
    if (isUnlistened(findServer(folder).workspace, call.type)) return { denied: false };
    return await (await import('./ask-hookline.js')).askHookline(cli, call, folder);
  } catch (error) {
    if (!GUARDED_AGENT_EVENTS.includes(call.type)) return { denied: false };
    return (await import('./when-down.js')).verdictWhenDown(call.type, folder, messageOf(error));
  }
}

function warn(cli: Vendor, text: string): void {
  print(HOOK_ADAPTERS[cli].warn(text));
  write(2, `${text}\n`);
}

function print(answer: JsonObject): void {
  write(1, `${JSON.stringify(answer)}\n`);
}

function write(descriptor: number, text: string): void {
  for (let rest = Buffer.from(text); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      // A pipe that does not block is full until the CLI has read from it.
      if (!hasCode(error, 'EAGAIN')) throw error;
    }
  }
}
