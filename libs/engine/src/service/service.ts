import type { Type } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';

export interface Service {
  module: Type;
  /** Workers use no store, so they need not be given the database's credentials. */
  usesStore: boolean;
  usesWorkspace: boolean;
  configure?: (app: NestFastifyApplication) => void;
}

const PHASES = ['announce', 'lead', 'serve', 'ready'] as const;

/**
 * What a process does between listening and being ready. The order matters where services share a process: the
 * API's address is known before any action is handed out, and a dispatcher is there to hear the first heartbeat.
 */
export class Startup {
  isComplete = false;
  private readonly steps: { phase: (typeof PHASES)[number]; step: (url: string) => Promise<void> | void }[] =
    [];

  at(phase: (typeof PHASES)[number], step: (url: string) => Promise<void> | void): void {
    this.steps.push({ phase, step });
  }

  async run(url: string): Promise<void> {
    for (const current of PHASES) {
      await Promise.all(
        this.steps.filter(({ phase }) => phase === current).map(async ({ step }) => step(url)),
      );
    }
    this.isComplete = true;
  }
}
