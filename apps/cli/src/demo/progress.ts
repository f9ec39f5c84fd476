import { execa } from 'execa';
import { HooklineError } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { brief, when } from '../output/layout.js';
import { paint } from '../output/output.js';
import type { Output } from '../output/output.js';
import { BIN } from './terminal.js';
import type { Terminal } from './terminal.js';

const MAX_WAIT_MS = 240_000;

type Data = Record<string, string | undefined>;

const LINES: Partial<Record<string, (data: Data) => string | undefined>> = {
  'task:started': () => 'started, in a worktree of its own',
  'session:parked': ({ until }) => paint.yellow(`is parked at a usage limit until ${when(until)}`),
  'session:resumed': () => 'goes on',
  'question:asked': ({ text }) => paint.yellow(`asks: ${text}`),
  'task:approved': () => 'is approved by its reviewer',
  'attention:raised': ({ kind, text = '' }) =>
    kind === 'approval'
      ? paint.yellow(`is held for you: ${brief(text.replace(/^.*?, as /, ''), 110)}`)
      : undefined,
  'task:rejected': ({ reason = '' }) => {
    const failure = /^src\/.*/m.exec(reason)?.[0];
    return paint.red(
      failure ? `fails together with main, and goes back: ${brief(failure, 110)}` : 'goes back',
    );
  },
  'task:landed': ({ commitHash }) => paint.green(`landed as ${commitHash?.slice(0, 8)}`),
};

export class Progress {
  private readonly seen: string[] = [];
  private readonly follower;
  private readonly lines: AsyncIterator<string>;

  constructor(
    { options }: Terminal,
    private readonly output: Output,
  ) {
    const args = [BIN, 'events', '--follow', '--json'];
    this.follower = execa(process.execPath, args, { ...options, reject: false, timeout: MAX_WAIT_MS });
    this.lines = this.follower[Symbol.asyncIterator]();
  }

  count(type: string): number {
    return this.seen.filter((each) => each === type).length;
  }

  async until(isThere: () => boolean): Promise<void> {
    while (!isThere()) {
      const line = await this.lines.next();
      if (line.done || this.count('task:blocked') > 0)
        throw new HooklineError(
          'internal',
          'the demo did not reach its end; run it with --keep to look into it',
        );
      const { type, subject, time, data } = JSON.parse(line.value) as HooklineEvent;
      this.seen.push(type);
      const text = LINES[type]?.(data as Data);
      const task = subject?.replace(/^attention:/, '');
      if (text !== undefined) this.output.text(`  ${paint.dim(when(time))}  ${task} ${text}`);
    }
  }

  async stop(): Promise<void> {
    this.follower.kill();
    await this.lines.return?.();
  }
}
