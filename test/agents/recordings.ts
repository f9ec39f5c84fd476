import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_DIR } from '#workspace';

/** What real agents printed on stdout in `npm run test:agents`, with `$CWD` for the folder that they ran in. */
const FOLDER = join(PACKAGE_DIR, 'test/agents/recorded');

export function saveRecording(name: string, printed: string, cwd: string): void {
  mkdirSync(FOLDER, { recursive: true });
  // The lists of slash commands are most of the output, and Hookline has no use for them.
  const kept = printed.replace(/^.*"available_commands_update".*\n/gm, '');
  writeFileSync(join(FOLDER, `${name}.jsonl`), kept.replaceAll(cwd, '$CWD').replaceAll(homedir(), '~'));
}

export function recording(name: string, cwd: string): string {
  return readFileSync(join(FOLDER, `${name}.jsonl`), 'utf8').replaceAll('$CWD', cwd);
}
