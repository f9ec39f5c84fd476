import { join } from 'node:path';
import { execa } from 'execa';
import { BIN_DIR } from '#workspace';
import { paint } from '../output/output.js';
import type { Output } from '../output/output.js';

export const BIN = join(BIN_DIR, 'hookline');

export class Terminal {
  readonly options: { cwd: string; env: NodeJS.ProcessEnv; extendEnv: false };

  constructor(
    scratch: string,
    readonly repository: string,
    private readonly output: Output,
  ) {
    // A separate home folder keeps the demo's trust record and token apart from the user's.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(HOOKLINE|GIT)_/.test(name));
    const env = {
      ...Object.fromEntries(inherited),
      HOME: scratch,
      XDG_CONFIG_HOME: join(scratch, 'config'),
      XDG_CACHE_HOME: undefined,
    };
    this.options = { cwd: repository, env, extendEnv: false };
  }

  say(text: string): void {
    this.output.text(`\n${paint.bold(text)}`);
  }

  async show(program: 'hookline' | 'git' | 'node', ...args: string[]): Promise<void> {
    this.output.text(
      paint.cyan(`$ ${program} ${args.map((arg) => (/[ *]/.test(arg) ? `'${arg}'` : arg)).join(' ')}`),
    );
    const stdout = this.output.json ? 'ignore' : 'inherit';
    const file = program === 'git' ? program : process.execPath;
    await execa(file, program === 'hookline' ? [BIN, ...args] : args, { ...this.options, stdout });
  }

  async read<Answer>(...args: string[]): Promise<Answer> {
    return JSON.parse(
      (await execa(process.execPath, [BIN, ...args, '--json'], this.options)).stdout,
    ) as Answer;
  }
}
