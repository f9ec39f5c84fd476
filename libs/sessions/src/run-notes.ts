import { isJsonObject, lastCharacters, shortened } from '#contracts';
import type { Continuation, JsonObject } from '#contracts';
import type { Session } from './api/views.js';
import { blameOf } from './session-facts.js';
import type { RunNotes, QuestionAnswered, Suspension, RunResult } from './session-facts.js';

const MAX_ENTRIES = 30;
const ENTRY_CHARACTERS = 4000;
const OUTPUT_CHARACTERS = 1000;

const GO_ON = 'Its changes are still there. Go on from where it stopped.';

const CAUSES: Record<Exclude<Suspension, 'retry'>, string> = {
  'usage-limit': 'was cut short by a usage limit',
  'signed-out': 'was cut short by an expired sign-in',
  'no-credit': 'was cut short by a lack of credit',
  checkout: 'had no checkout',
  outage: 'was cut short by an outage',
  'too-long': 'was cut short because its conversation had grown too long',
  restart: 'was cut short by a restart of Hookline',
  budget: 'was cut short by a cost limit',
  question: 'ended with a question',
};

export function noteRun(
  { session: { runner = '' }, notes }: { session: Session; notes?: RunNotes },
  { cause, output, error }: RunResult & { cause?: Suspension },
): RunNotes {
  const ending =
    cause && cause !== 'retry' ? CAUSES[cause] : error === undefined ? 'ended' : `failed (${error})`;
  const { conversationId: id, conversationUsage: usage } = output ?? {};
  const earlier = notes?.conversation?.runner === runner ? notes.conversation : undefined;
  const conversation =
    typeof id === 'string' ? { runner, id, usage: isJsonObject(usage) ? usage : undefined } : earlier;
  return {
    ...withEntries(notes, `A run on ${runner} ${ending}.${endOfOutput(output)}`),
    reason: cause === 'question' ? undefined : `The last run ${ending}. ${GO_ON}`,
    conversation: blameOf({ output }).on === 'conversation' ? undefined : conversation,
  };
}

export function noteAnswer(
  notes: RunNotes | undefined,
  { text, answer }: QuestionAnswered['data'],
): RunNotes {
  return {
    ...withEntries(notes, `You asked: ${text}`, `The answer: ${answer}`),
    instruction: `You asked: ${text}\n\nThe answer: ${answer}`,
  };
}

export function toSuccessor(notes: RunNotes | undefined, instruction: string, entries: string[]): RunNotes {
  return { ...withEntries(notes, ...entries), reason: undefined, instruction: `${instruction} ${GO_ON}` };
}

/** A conversation can be resumed only by the runner that has it. */
export function continuationOf(
  notes: RunNotes | undefined,
  runner: string | undefined,
): Continuation | undefined {
  if (!notes) return undefined;
  const { reason, instruction, history, conversation } = notes;
  return {
    reason: [reason, instruction].filter((text) => text !== undefined).join('\n\n'),
    history,
    conversation:
      conversation && conversation.runner === runner
        ? { id: conversation.id, usage: conversation.usage }
        : undefined,
  };
}

function withEntries(notes: RunNotes | undefined, ...entries: string[]): RunNotes {
  const cut = entries.map((entry) => shortened(entry, ENTRY_CHARACTERS));
  // A night of tries at a runner that is signed out must not push the rest of the history out.
  const history = [...(notes?.history ?? []), ...cut].filter((entry, index, all) => entry !== all[index - 1]);
  return { ...notes, history: history.slice(-MAX_ENTRIES) };
}

function endOfOutput(output: JsonObject | undefined): string {
  const text = typeof output?.stdout === 'string' ? output.stdout.trim() : '';
  return text && ` Its output ended with: ${lastCharacters(text, OUTPUT_CHARACTERS)}`;
}
