import { Injectable } from '@nestjs/common';
import { validate } from 'uuid';
import { canonicalRole, HooklineError, NAME, NAME_RULE, TASK_INBOX } from '#contracts';
import type { Caller } from '#engine/http';
import { EventStore } from '#engine/store';
import { findTask, subjectOf } from '#tasks';
import type { Task } from '#tasks/api';
import { Boards, TaskLocator } from '#tasks/orchestrator';
import { workplaceOf } from '../workplace.js';
import type { Workplace } from '../workplace.js';
import { findSession, readSession } from './read-session.js';
import type { StoredSession } from './read-session.js';
import { WorkflowPlaces } from './workflow-places.js';

export interface Inbox {
  /** A role, a session's whole id, or `task:` and a task's subject. */
  target: string;
  /** The target itself, or the role of the session that the target names. */
  role: string;
  session?: StoredSession;
  task?: string;
  isInReview?: boolean;
  workplace?: Workplace;
}

/** What may be the start of a session's id. Any other word is a role. */
const ID_PREFIX = /^[\da-f]{4}[\da-f-]*$/;

const IN_WORKFLOW = /^workflow:([^/]+)\/([^/]+)$/i;

@Injectable()
export class Inboxes {
  constructor(
    private readonly store: EventStore,
    private readonly boards: Boards,
    private readonly locator: TaskLocator,
    private readonly workflows: WorkflowPlaces,
  ) {}

  async find(written: string, caller: Caller): Promise<Inbox> {
    const name = canonicalRole(written);
    if (name.startsWith(TASK_INBOX)) {
      const found = await this.findTask(written.trim().slice(TASK_INBOX.length).trim(), caller);
      const [task, isInReview] = [subjectOf(found), found.status === 'in-review'];
      return { target: TASK_INBOX + task, role: TASK_INBOX + task, task, isInReview };
    }
    const [, workflowId, role = ''] = IN_WORKFLOW.exec(written.trim()) ?? [];
    if (workflowId !== undefined && NAME.test(role)) return this.inWorkflow(workflowId, canonicalRole(role));
    if (!NAME.test(name))
      throw new HooklineError(
        'invalid-request',
        `a target is task:ID, workflow:ID/ROLE, a session's id or a role: ${NAME_RULE}`,
      );
    const session = ID_PREFIX.test(name)
      ? await (validate(name) ? readSession : findSession)(this.store, name)
      : undefined;
    return {
      target: session?.session.sessionId ?? name,
      role: session?.session.role ?? name,
      session,
      workplace: session && workplaceOf(session.created),
    };
  }

  private async inWorkflow(id: string, role: string): Promise<Inbox> {
    await this.workflows.require(id);
    return { target: role, role, workplace: `workflow:${id}` };
  }

  async taskNamed(name: string, caller: Caller): Promise<string> {
    return subjectOf(await this.findTask(name, caller));
  }

  private async findTask(name: string, caller: Caller): Promise<Task> {
    const { board } = await this.boards.read(await this.locator.streamOf(name, caller));
    return findTask(board, name).task;
  }
}
