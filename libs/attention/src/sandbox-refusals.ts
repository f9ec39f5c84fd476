import type { Config, Remedy } from '#contracts';
import { accessesNamedIn, allowCommand, isAllowed, refusalText } from '#contracts/sandbox';
import type { Access } from '#contracts/sandbox';
import type { Session } from '#sessions/api';
import type { Finding } from './finding.js';

/** What stands behind a task's item, and is not in its text. */
export interface TaskPast {
  lastSession?: Session;
  lastRejection?: string;
}

/** Work that stopped for a refusal, and may go on since that is allowed. `key` is the same for the same reason. */
export interface Release {
  remedy: Remedy;
  key: string;
  allowed: Access[];
}

const STOPPED: Finding['kind'][] = ['blocked', 'refused', 'unattended', 'landing', 'failure', 'question'];

export function mayBeRefused({ kind }: Finding): boolean {
  return STOPPED.includes(kind);
}

/** Where the sandbox has stopped work, the remedy is to allow what it refused: trying again would end the same way. */
export function withRefusal(
  finding: Finding,
  past: TaskPast,
  config: Config,
): { finding: Finding; release?: Release } {
  const refused = refusalsBehind(finding, past);
  const allowed = refused.filter((access) => isAllowed(access, config));
  const [access] = refused.filter((each) => !allowed.includes(each));
  const { remedy, subject, text } = finding;
  const key = JSON.stringify([subject, ...new Set(allowed.map(allowCommand).sort())]);
  const release = remedy && allowed.length > 0 ? { remedy, key, allowed } : undefined;
  if (!access) return { finding, release };
  const explained = text.includes(allowCommand(access))
    ? text
    : `${text.replace(/\.?\s*$/, '.')} ${refusalText(access)}`;
  return { finding: { ...finding, text: explained, remedy: { kind: 'allow', access } }, release };
}

/** The likeliest cause comes first: what the item itself names, and then the latest. */
function refusalsBehind({ kind, text }: Finding, { lastSession, lastRejection = '' }: TaskPast): Access[] {
  const ofSession = ((lastSession?.output?.refused ?? []) as Access[]).toReversed();
  const named = [
    ...accessesNamedIn(text).reverse(),
    ...ofSession.filter(({ value }) => text.includes(value)),
  ];
  // A question may be about anything, and only an answer ends it.
  if (kind === 'question' || kind === 'landing') return named;
  return [...named, ...ofSession, ...accessesNamedIn(lastRejection)];
}
