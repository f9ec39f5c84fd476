import { LIMITS, messageOf, nestsDeeperThan } from '#contracts';
import type { Json } from '#contracts';
import { ActionFailure, TruncatedOutput, implement } from '#engine/worker';
import type { Attempt } from '#engine/worker';
import { VERSION } from '#workspace';
import { retryAfter } from '../retry-after.js';
import { http } from './definition.js';

const PERMANENT = { permanent: true };

export const httpExecutor = implement(http, async ({ url, method, headers, body }, attempt) => {
  // No message repeats the URL or a header, since a part of a secret would not be masked.
  const target = URL.canParse(url) ? new URL(url) : undefined;
  if (!target?.protocol.startsWith('http') || target.username !== '' || target.password !== '')
    throw new ActionFailure(
      '"url" must be an http or https URL, with any password in a header',
      undefined,
      PERMANENT,
    );
  const unfit = Object.keys(headers).find((name) => /[^\t\x20-\x7e]/.test(headers[name]?.trim() ?? ''));
  if (unfit !== undefined)
    throw new ActionFailure(
      `header "${unfit}" must be one line of ASCII; put other text in the body`,
      undefined,
      PERMANENT,
    );

  const response = await fetch(target, {
    method,
    body,
    headers: { 'user-agent': `hookline/${VERSION}`, 'idempotency-key': attempt.key, ...headers },
    // Following a redirect would send the headers and the body to a host that the hook does not name.
    redirect: 'manual',
    signal: attempt.signal,
  }).catch((error: unknown) => {
    throw new Error(
      `the server did not answer: ${messageOf(error instanceof Error ? (error.cause ?? error) : error)}`,
    );
  });

  const { status } = response;
  const text = await readRedactedBody(response, attempt);
  const output = {
    statusCode: status,
    text: String(text),
    data: parsedBodyOf(response, text),
    truncated: text.isCut || undefined,
  };
  if (response.ok) return output;
  const note = status < 400 ? '; redirects are not followed, so give the final URL' : '';
  const mayPass = status === 408 || status === 429 || status >= 500;
  throw new ActionFailure(
    `the server answered ${`${status} ${response.statusText}`.trim()}${note}`,
    output,
    mayPass ? { retryAfter: retryAfter(response.headers.get('retry-after')) } : PERMANENT,
  );
});

async function readRedactedBody({ body }: Response, { secrets }: Attempt): Promise<TruncatedOutput> {
  const ends = new TruncatedOutput();
  if (body)
    for await (const text of secrets.redactStream(body.pipeThrough(new TextDecoderStream()))) ends.add(text);
  return ends;
}

function parsedBodyOf({ headers }: Response, text: TruncatedOutput): Json | undefined {
  if (text.isCut || !headers.get('content-type')?.includes('json')) return undefined;
  try {
    const data = JSON.parse(String(text)) as Json;
    return nestsDeeperThan(data, LIMITS.eventDepth) ? undefined : data;
  } catch {
    // A body that is not valid JSON does not fail the action, and is still available as `text`.
    return undefined;
  }
}
