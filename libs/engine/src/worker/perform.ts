import { setTimeout as sleep } from 'node:timers/promises';
import prettyMs from 'pretty-ms';
import { hasCode, messageOf, MissingDependency } from '#contracts';
import type { Assignment, AttemptStatus, Claim, Outcome } from '#contracts';
import type { Log } from '#engine/service';
import { HttpClient } from '#sdk/http-client';
import { Secrets } from '#sdk/secrets';
import { Renderer, TemplateError, variablesOf } from '#templates';
import { withTaskPlaces } from '#workspace';
import type { Workspace } from '#workspace';
import { ActionFailure } from './attempt.js';
import type { Attempt, Executor } from './attempt.js';
import { AwakeTimer } from './processes/awake-timer.js';
import { confinementVariables } from './processes/environment.js';
import { clip } from './processes/output.js';
import { TAG_VARIABLE } from './processes/process-tree.js';
import { processTag } from './processes/tags.js';

export class Stopped extends Error {
  constructor(
    readonly status: Exclude<AttemptStatus, 'succeeded' | 'failed'>,
    message: string,
  ) {
    super(message);
  }
}

export interface WorkerContext {
  workspace: Workspace;
  log: Log;
  apiUrl: () => string;
}

const API_RETRY_MS = 500;

/** Never throws, and the outcome is safe to record. */
export async function perform(
  executor: Executor,
  claim: Claim,
  assignment: Assignment,
  stop: AbortController,
  context: WorkerContext,
): Promise<Outcome> {
  const secrets = new Secrets(assignment.secrets);
  const attempt = attemptOf(claim, assignment, secrets, stop.signal, context);
  const timer = new AwakeTimer(assignment.timeout, () => {
    stop.abort(new Stopped('timed-out', `timed out after ${prettyMs(assignment.timeout)}`));
  });

  try {
    attempt.variables = withTaskPlaces(attempt.variables, context.workspace);
    await executor.prepare?.(assignment.fields, attempt);
    const values = executor.isRecorded ? secrets.redact(secrets.values) : secrets.values;
    const renderer = new Renderer({ ...attempt.variables, secrets: values });
    stop.signal.throwIfAborted();
    return {
      status: 'succeeded',
      output: secrets.redact(await executor.execute(assignment.fields, renderer, attempt)),
    };
  } catch (error) {
    const output = error instanceof ActionFailure && error.output ? secrets.redact(error.output) : undefined;
    const stopped = stop.signal.reason as Stopped | undefined;
    if (stopped) return { status: stopped.status, error: stopped.message, output };
    const permanent = error instanceof TemplateError || error instanceof MissingDependency || undefined;
    const advice = error instanceof ActionFailure && error.advice;
    return { status: 'failed', error: clip(secrets.redact(messageOf(error))), output, permanent, ...advice };
  } finally {
    if (executor.finish) await executor.finish(attempt);
    timer.clear();
  }
}

function attemptOf(
  claim: Claim,
  { event, variables, token, failures, inheritEnv, sandbox }: Assignment,
  secrets: Secrets,
  signal: AbortSignal,
  { workspace, log, apiUrl }: WorkerContext,
): Attempt {
  const key = `${claim.job}/${claim.action}`;
  const env = {
    HOOKLINE_URL: apiUrl(),
    HOOKLINE_TOKEN: token,
    HOOKLINE_CAUSE: `${key}/${claim.attempt}`,
    HOOKLINE_SECRETS: secrets.names.join(','),
    ...confinementVariables({ inheritEnv, sandbox }),
  };
  return {
    key,
    number: claim.attempt,
    failures,
    event,
    variables: { ...variablesOf(event), ...variables },
    signal,
    workspace,
    secrets,
    log,
    // The tag is for what git starts. Each program of `runProcess` gets a longer one.
    env: { ...env, [TAG_VARIABLE]: processTag({ workspace, env }) },
    api: async (call, until = signal) => {
      for (;;) {
        try {
          return await call(new HttpClient({ url: apiUrl(), token, secrets, signal: until }), {
            idempotencyKey: key,
          });
        } catch (error) {
          if (!hasCode(error, 'unavailable')) throw error;
          await sleep(API_RETRY_MS, undefined, { signal: until });
        }
      }
    },
  };
}
