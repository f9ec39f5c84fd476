/** What stops every run on a runner, or on one of its models, whatever the task. */
export const RUNNER_TROUBLES = ['usage-limit', 'signed-out', 'no-credit', 'outage'] as const;
export type RunnerTrouble = (typeof RUNNER_TROUBLES)[number];

export const RUNNER_TROUBLE_WORDS: Record<RunnerTrouble, string> = {
  'usage-limit': 'is at a usage limit',
  'signed-out': 'is signed out',
  'no-credit': 'is out of credit',
  outage: 'gets no answer from its provider',
};

/** An agent CLI's own account of why its run failed. It never holds what the agent or its tools printed. */
export type RunFailure = {
  step: 'run';
  message?: string;
  code?: string;
  /** The HTTP status of the provider's answer. */
  status?: number;
  isOfModel?: boolean;
};

export type Failure =
  | RunFailure
  /** A task's checkout could not be made, as its setup failed or its target is missing. */
  | { step: 'checkout'; hasOwnWork: boolean; message: string }
  /** A command that installs or locks dependencies failed in the merge queue. */
  | { step: 'install'; message: string }
  | { step: 'push'; message: string };

export type Blame =
  | { on: 'task' }
  | { on: 'runner' | 'model'; cause: RunnerTrouble }
  /** The conversation no longer fits the model's context window. */
  | { on: 'conversation' }
  /** `target`: it would have failed without the task's work too. */
  | { on: 'target' | 'network' };

/**
 * Whose failure it is, as far as the failure itself tells. Only one that is blamed on the task costs it a retry or a
 * rejection, and the merge queue first has that fail again, after the target alone has passed.
 */
export function blame(failure: Failure): Blame {
  if (failure.step === 'run') return blameForRun(failure);
  if (failure.step === 'push') return { on: PUSH_REFUSED.test(failure.message) ? 'task' : 'network' };
  if (NETWORK_TROUBLE.test(failure.message)) return { on: 'network' };
  return { on: failure.step === 'checkout' && !failure.hasOwnWork ? 'target' : 'task' };
}

/** Whether a failure that is no task's has come often enough to need a person. The waits between them double from 2 s. */
export function isLasting(inARow: number, { on }: Blame): boolean {
  return inARow >= (on === 'network' ? 7 : 3);
}

const PUSH_REFUSED = /failed to push some refs/;
/** As npm, pnpm, Yarn, pip, uv, Cargo, Go, Bundler, curl and git word it. */
const NETWORK_TROUBLE =
  /\bE(CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|429|50[0234])\b|FETCH_(429|50[0234])|\b50[234]\W+(bad gateway|service|gateway)|connection (refused|reset|timed out)|(could not|couldn't) (resolve host|connect to|reach host)|failure in name resolution|trouble with your network|spurious network error|max retries exceeded|request failed after|dial tcp/i;

function blameForRun(failure: RunFailure): Blame {
  const { message = '', code = '', status = statusIn(message), isOfModel } = failure;
  const words = `${code} ${message}`;
  if (TOO_LONG.test(words) || status === 413) return { on: 'conversation' };
  const [cause] =
    SIGNS.find(([, codes]) => codes.test(code)) ??
    SIGNS.find(([, , pattern]) => pattern.test(message)) ??
    SIGNS.find(([, codes]) => codes.test(`${status}`)) ??
    [];
  if (!cause) return { on: 'task' };
  return { on: (isOfModel ?? OF_ONE_MODEL.test(message)) ? 'model' : 'runner', cause };
}

const TOO_LONG =
  /prompt.(is.)?too.long|context.(limit|length|window)|input token count.*exceeds|prompt token count.*exceeds/i;
const OF_ONE_MODEL = /(on this|another|a different) model/i;

/**
 * The codes and statuses, and the words, by which Claude Code, Codex, Copilot and Gemini name each trouble. Codex and
 * ACP agents give only words. Words outrank a status, since providers answer 400 or 429 to an empty account.
 */
const SIGNS: [RunnerTrouble, codes: RegExp, words: RegExp][] = [
  [
    'signed-out',
    /^(authentication(_failed)?|authorization|oauth_org_not_allowed|401)$/,
    /(sign|log) in again|not logged in|could not be refreshed|authentication (required|failed)|no authentication information|(invalid|incorrect) api key|api key (not valid|expired)|invalid_grant|missing environment variable/i,
  ],
  [
    'no-credit',
    /^(billing_error|billing_not_configured|402)$/,
    /out of credits|spend cap|credit balance|credits are depleted|quota exceeded\. check your plan|insufficient_quota|with your ChatGPT plan, upgrade/i,
  ],
  [
    'usage-limit',
    /^(rate_limit|quota|usage_limit_reached|429)$/,
    /(rate|usage)[ _]?limit|hit your limit|quota.{0,20}(exceeded|exhausted)|(exceeded|exhausted).{0,40}(quota|capacity)/i,
  ],
  [
    'outage',
    /^(server_error|overloaded|408|5\d\d)$/,
    /overloaded|at capacity|high demand|stream disconnected|connection (failed|error|refused)|error sending request|reading the server response|request timed out|fetch failed|failed to get response from the AI model|\bE(CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN|TIMEDOUT)\b/i,
  ],
];

function statusIn(message: string): number {
  return Number(/(?:^|\b(?:status|HTTP|error|code)\W{1,3})([45]\d\d)\b/i.exec(message)?.[1]);
}
