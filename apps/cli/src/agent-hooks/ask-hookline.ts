import { resolve } from 'node:path';
import type { HookCall } from '#agent-hooks';
import type { AgentEventBody } from '#agent-hooks/api';
import { jsonBytes, LIMITS, nestsDeeperThan, trimJson } from '#contracts';
import type { AgentVerdict, Vendor } from '#contracts';
import type { AnswerOf } from '#sdk';
import { callTo } from '#sdk/call';
import { findConnection } from '#sdk/find-connection';
import { send } from '#sdk/http';
import { Secrets } from '#sdk/secrets';
import { findServer, pathInWorkspace } from '#workspace';

/** Limits only the request for the events that hooks listen to. Guards may take any time. */
const PATIENCE_SECONDS = 10;

export async function askHookline(agent: Vendor, call: HookCall, folder: string): Promise<AgentVerdict> {
  const connection = findConnection({}, folder);
  const { events, secrets } = await inTime(
    send<AnswerOf<'GET /v1/agent-hooks'>>(connection, callTo('GET /v1/agent-hooks', {})),
    `the server at ${connection.url}`,
    PATIENCE_SECONDS,
  );
  if (!events.includes(call.type)) return { denied: false };

  const { files, cwd = folder, ...rest } = call;
  const names = files.map((file) => pathInWorkspace(findServer(folder).workspace, resolve(cwd, file)));
  const report = { ...rest, agent, cwd, fileName: names.length > 1 ? names : names[0] };
  const body = sendable(report, new Secrets(secrets));
  return send({ ...connection, secrets: undefined }, callTo('POST /v1/agent-events', { body }));
}

/** Secrets are masked before the cut, which could otherwise leave part of one behind. */
function sendable({ toolInput = null, ...report }: AgentEventBody, secrets: Secrets): AgentEventBody {
  const { prompt, command, fileName } = report;
  const masked = { ...report, ...secrets.redact({ prompt, command, fileName }) };
  if (nestsDeeperThan(toolInput, LIMITS.toolInputDepth)) return { ...masked, trimmed: true };
  const whole = { ...masked, toolInput: secrets.redact(toolInput) };
  if (jsonBytes(whole) <= LIMITS.requestBytes) return whole;
  return { ...masked, toolInput: trimJson(whole.toolInput, LIMITS.agentValueBytes), trimmed: true };
}

export function inTime<Answer>(answer: Promise<Answer>, asked: string, seconds: number): Promise<Answer> {
  return new Promise((succeed, fail) => {
    const late = (): void => {
      fail(new Error(`${asked} did not answer in ${seconds} seconds`));
    };
    setTimeout(late, seconds * 1000).unref();
    answer.then(succeed, fail);
  });
}
