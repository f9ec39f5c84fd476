import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { REBUILD_PATTERN } from '#contracts';
import { EventStore, newId } from '#engine/store';
import type { Rebuild } from '../api/views.js';
import { Maintenance } from './maintenance.js';
import { rebuild } from './rebuild.js';

@Controller()
export class Rebuilder {
  private latest?: Rebuild;

  constructor(
    private readonly store: EventStore,
    private readonly maintenance: Maintenance,
  ) {}

  /** A request to start joins a rebuild that is running. A standby has no answer. */
  @MessagePattern(REBUILD_PATTERN)
  ask({ start }: { start: boolean }): { latest?: Rebuild } | undefined {
    const { term } = this.maintenance;
    if (!term) return undefined;
    if (start && this.latest?.status !== 'running') {
      const state: Rebuild = (this.latest = { id: newId(), status: 'running', position: 0, head: 0 });
      void this.maintenance.run(state, () =>
        rebuild(this.store, term, (position, head) => Object.assign(state, { position, head })),
      );
    }
    return { latest: this.latest };
  }
}
