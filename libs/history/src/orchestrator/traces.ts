import { Injectable } from '@nestjs/common';
import {
  hasCode,
  HOOK_REQUESTED,
  STEP_REQUESTED,
  HooklineError,
  LIMITS,
  parseTaskName,
  streamName,
  triggerOf,
} from '#contracts';
import type { HooklineEvent } from '#contracts';
import { findExactEvent, uniqueIdAmong } from '#engine/http';
import { EventStore } from '#engine/store';
import type { Task } from '#tasks/api';
import { TaskLocator } from '#tasks/orchestrator';
import type { Trace } from '../api/views.js';
import { traceOf } from '../trace.js';

@Injectable()
export class Traces {
  constructor(
    private readonly store: EventStore,
    private readonly tasks: TaskLocator,
  ) {}

  async of(target: string): Promise<Trace> {
    const asked = await this.find(target);
    if (asked.length === 0) return this.ofPruned(target);
    const roots = [...new Set(asked.map(({ correlationid }) => correlationid))];
    const events: HooklineEvent[] = [];
    for (const correlationId of roots) {
      for await (const page of this.store.pages({ correlationId })) {
        // Transcripts are most of the bytes, and no part of the tree.
        events.push(...page.filter(({ stream }) => !stream?.startsWith('transcript/')));
        if (events.length > LIMITS.traceEvents)
          throw new HooklineError('too-large', `a trace is limited to ${LIMITS.traceEvents} events`);
      }
    }
    const trace = traceOf(
      events.sort((a, b) => a.position - b.position),
      new Set(asked.map(({ id }) => id)),
    );
    return { ...trace, pruned: (await this.store.pruned.executionsOf(roots)) || undefined };
  }

  private async ofPruned(target: string): Promise<Trace> {
    const { pruned } = this.store;
    if (await pruned.find(streamName('execution', target)))
      throw new HooklineError('not-found', `execution ${target} was pruned`);
    const event = await pruned.find(target);
    if (!event)
      throw new HooklineError(
        'not-found',
        `"${target}" is no event, execution, session or task, and no commit that Hookline knows of${await pruned.hint()}`,
      );
    const { id, type: name, time } = event;
    return {
      items: [
        { kind: 'event', id, name, time, depth: 0, asked: true, note: 'pruned, with all that followed' },
      ],
    };
  }

  /** A task comes before a position, since tasks are often numbered. */
  private async find(target: string): Promise<HooklineEvent[]> {
    const ofTask = await this.eventsOfTask(target);
    if (ofTask.length > 0) return ofTask;
    const event = (await this.byId(target)) ?? (await this.commit(target)) ?? (await this.byPrefix(target));
    return event ? [event] : [];
  }

  private async byId(id: string): Promise<HooklineEvent | undefined> {
    const [job] = await this.store.readStreams<HooklineEvent>(
      streamName('execution', id),
      streamName('session', id),
    );
    return job ?? findExactEvent(this.store, id);
  }

  private async byPrefix(prefix: string): Promise<HooklineEvent | undefined> {
    const kinds = ['session', 'execution', 'event'] as const;
    const ids = await Promise.all(kinds.map((kind) => this.store.idsStartingWith(kind, prefix)));
    const id = uniqueIdAmong(prefix, 'event, execution or session', ids.flat());
    return id === undefined ? undefined : this.byId(id);
  }

  private async eventsOfTask(name: string): Promise<HooklineEvent[]> {
    const stream = await this.tasks.streamOf(name, {}).catch((error: unknown) => {
      if (!hasCode(error, 'not-found')) throw error;
    });
    const events = stream ? await this.store.readStreams<HooklineEvent>(stream) : [];
    const isOwn = ({ type, subject = '' }: HooklineEvent): boolean =>
      !type.startsWith('chain:') && parseTaskName(subject).taskId === parseTaskName(name).taskId;
    const own = events.filter(isOwn);
    return [...own, ...(await this.landingSteps(own))];
  }

  /** The merge queue's steps for a task. One step serves a whole batch, so each is a root of its own. */
  private async landingSteps(events: HooklineEvent[]): Promise<HooklineEvent[]> {
    const isLanding = ({ data }: HooklineEvent): boolean =>
      (data.task as Task | undefined)?.status === 'landing';
    const [first, last] = [events.find(isLanding), events.findLast(({ type }) => type.startsWith('task:'))];
    if (!first || !last) return [];
    const steps: HooklineEvent[] = [];
    const range = { after: first.position, through: isLanding(last) ? undefined : last.position };
    // Earlier releases stored a step as a request for hooks.
    const requests = { triggers: [STEP_REQUESTED, HOOK_REQUESTED], decided: true };
    const isForTask = (event: HooklineEvent): boolean =>
      (triggerOf(event).data.tasks as unknown[] | undefined)?.includes(first.subject) ?? false;
    for await (const page of this.store.pages({ ...requests, ...range }))
      steps.push(...page.filter((event) => event.type === STEP_REQUESTED && isForTask(event)));
    return steps;
  }

  /** The landing that brought a commit, else the event that git's own hooks gave for it. */
  private async commit(hash: string): Promise<HooklineEvent | undefined> {
    if (!/^[\da-f]{7,64}$/.test(hash)) return undefined;
    for (const type of ['task:landed', 'git:committed']) {
      for await (const events of this.store.pages({ type })) {
        const found = events.find(
          ({ data }) => typeof data.commitHash === 'string' && data.commitHash.startsWith(hash),
        );
        if (found) return found;
      }
    }
    return undefined;
  }
}
