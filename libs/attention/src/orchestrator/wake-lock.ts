import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { Injectable } from '@nestjs/common';
import { hasCode } from '#contracts';
import { Log } from '#engine/service';
import { Settings } from '#workspace';

/** Each keeps the machine awake while `cat` runs, and `cat` ends with its input, however this process ends. */
const [PROGRAM, ...ARGS]: [string, ...string[]] =
  process.platform === 'darwin'
    ? ['caffeinate', '-i', '-s', 'cat']
    : ['systemd-inhibit', '--what=idle:sleep', '--who=Hookline', '--why=Tasks are under way', 'cat'];

/** Keeps an idle machine from sleeping. */
@Injectable()
export class WakeLock {
  private holder?: ChildProcess;
  private isPossible: boolean;

  constructor(
    settings: Settings,
    private readonly log: Log,
  ) {
    this.isPossible = settings.keepsAwake;
  }

  hold(): void {
    if (this.holder || !this.isPossible) return;
    const holder = spawn(PROGRAM, ARGS, { stdio: ['pipe', 'ignore', 'ignore'] });
    this.holder = holder;
    holder.on('error', (error) => {
      this.isPossible = false;
      if (!hasCode(error, 'ENOENT')) this.log.warn({}, `cannot run ${PROGRAM}: ${error.message}`);
    });
    holder.on('exit', (code) => {
      if (this.holder === holder) this.holder = undefined;
      if (!code) return;
      this.isPossible = false;
      this.log.info({}, `${PROGRAM} exited with code ${code}, so this machine may sleep while there is work`);
    });
  }

  release(): void {
    this.holder?.stdin?.end();
    this.holder = undefined;
  }
}
