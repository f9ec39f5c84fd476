import { Injectable } from '@nestjs/common';
import { IsNull, Like } from 'typeorm';
import { ReadModels } from '#engine/http';
import { EventStore } from '#engine/store';
import { MESSAGES } from '../event-store/read-models.js';
import { inboxOf, parseInbox } from '../message.js';
import type { StrandedMessage } from '../message.js';
import { workplaceOf } from '../workplace.js';
import { openSessionStarts } from './session-lookups.js';
import { Workplaces } from './workplaces.js';

const MOST = 200;

@Injectable()
export class StrandedMessages {
  constructor(
    private readonly store: EventStore,
    private readonly models: ReadModels,
    private readonly workplaces: Workplaces,
  ) {}

  /** Newest first. */
  async find(isWanted: (messageId: string) => boolean): Promise<StrandedMessage[]> {
    const unread = await this.models
      .of(MESSAGES)
      .find({ where: { role: Like('%:%'), read_by: IsNull() }, order: { position: 'DESC' }, take: MOST });
    const rows = unread.filter(({ key }) => isWanted(key));
    if (rows.length === 0) return [];
    const attended = new Set(
      (await openSessionStarts(this.store)).flatMap((start) => {
        const meantFor = workplaceOf(start);
        return [meantFor, inboxOf({ role: start.data.role, meantFor })];
      }),
    );
    const found = await Promise.all(
      rows.map(async ({ role: inbox, state: message }) => {
        const { workplace, role } = parseInbox(inbox);
        const status = attended.has(inbox) ? undefined : await this.workplaces.endOf(workplace);
        return status === undefined ? [] : { message, workplace, role, status };
      }),
    );
    return found.flat();
  }
}
