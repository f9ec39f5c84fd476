import { connect } from '#sdk';
import type { TranscriptEntry } from '#sessions/api';
import { indented } from '../output/layout.js';
import { paint, plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { reconnecting } from './reconnecting.js';

const LOOKS: Record<TranscriptEntry['kind'], (text: string) => string> = {
  stdout: (text) => text,
  stderr: paint.dim,
  prompt: (text) => `${paint.dim(text.trimEnd().replace(/^/gm, '> '))}\n`,
  text: (text) => `${text.trimEnd()}\n`,
  tool: (text) => `${paint.cyan(`▸ ${text}`)}\n`,
  result: (text) => `${paint.dim(indented(text.trimEnd()))}\n`,
  denial: (text) => `${paint.yellow(`denied: ${text.trimEnd()}`)}\n`,
  error: (text) => `${paint.red(`✗ ${text.trimEnd()}`)}\n`,
  note: (text) => `${paint.dim(`· ${text}`)}\n`,
};

export async function printTranscript(
  id: string,
  { follow, prompt }: { follow?: boolean; prompt?: boolean },
  output: Output,
): Promise<void> {
  let page = await connect().sessions.transcript(id);
  if (output.json && !follow) {
    output.result(page.items, () => '');
    return;
  }
  for (;;) {
    for (const entry of page.items) {
      if (output.json) output.result(entry, () => '');
      else if (prompt || entry.kind !== 'prompt') process.stdout.write(LOOKS[entry.kind](plain(entry.text)));
    }
    const { next } = page;
    if (next === null || !follow) break;
    page = await reconnecting(output, ({ sessions }) => sessions.transcript(id, next, true));
  }
  const { status, error } = await connect().sessions.get(id);
  if (status !== 'completed')
    output.note(
      `The session ${status === 'failed' ? 'has failed' : `is ${status}`}${error === undefined ? '.' : `: ${plain(error)}`}`,
    );
}
