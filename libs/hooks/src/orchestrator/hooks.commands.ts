import { Command, CommandHandler, QueryBus } from '@nestjs/cqrs';
import type { ICommandHandler } from '@nestjs/cqrs';
import { HooklineError, MANUAL, taskNamedIn, triggerOf } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Committed, ImportedHook, SavedHook } from '../../../engine/src/api/views.js';
import type { Caller } from '../../../engine/src/http/caller.js';
import { GetEvent } from '../../../history/src/orchestrator/events.queries.js';
import type { RunHookBody } from '../api/hook-routes.js';
import { HookIndex } from '../hook-index.js';
import { dueFact } from '../schedule.js';
import { HookRuns } from './hook-runs.js';
import { GetHook } from './hooks.queries.js';
import { RegistryChanges } from './registry-changes.js';

export class SaveHook extends Command<Committed<SavedHook>> {
  constructor(
    readonly caller: Caller,
    readonly definition: JsonObject,
    /** The hook to change, or `undefined` to create one. */
    readonly nameOrId?: string,
    readonly ifVersion?: number,
  ) {
    super();
  }
}

@CommandHandler(SaveHook)
class SaveHookHandler implements ICommandHandler<SaveHook> {
  constructor(
    private readonly changes: RegistryChanges,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, definition, nameOrId, ifVersion }: SaveHook): Promise<Committed<SavedHook>> {
    const { result, events, hookId } = await this.changes.make(caller, (registry) =>
      nameOrId === undefined ? registry.create(definition) : registry.edit(nameOrId, definition, ifVersion),
    );
    const hook = await this.queries.execute(new GetHook(hookId ?? result?.hook.id ?? ''));
    return { ...hook, warnings: result?.warnings ?? [], events };
  }
}

export class DeleteHook extends Command<Committed<{ id?: string }>> {
  constructor(
    readonly caller: Caller,
    readonly nameOrId: string,
    readonly ifVersion?: number,
  ) {
    super();
  }
}

@CommandHandler(DeleteHook)
class DeleteHookHandler implements ICommandHandler<DeleteHook> {
  constructor(private readonly changes: RegistryChanges) {}

  async execute({ caller, nameOrId, ifVersion }: DeleteHook): Promise<Committed<{ id?: string }>> {
    const { hookId, events } = await this.changes.make(caller, (registry) =>
      registry.remove(nameOrId, ifVersion),
    );
    return { id: hookId, events };
  }
}

export class ImportHooks extends Command<{ items: ImportedHook[] }> {
  constructor(
    readonly caller: Caller,
    readonly entries: unknown[],
  ) {
    super();
  }
}

@CommandHandler(ImportHooks)
class ImportHooksHandler implements ICommandHandler<ImportHooks> {
  constructor(private readonly changes: RegistryChanges) {}

  async execute({ caller, entries }: ImportHooks): Promise<{ items: ImportedHook[] }> {
    // An import is idempotent, and a repeat must still report the entries that it refuses, so the command id is dropped.
    const { result = [] } = await this.changes.make({ ...caller, commandId: undefined }, (registry) =>
      registry.import(entries),
    );
    return { items: result };
  }
}

export class RunHook extends Command<Committed<{ id: string; name: string }>> {
  constructor(
    readonly caller: Caller,
    readonly nameOrId: string,
    readonly request: RunHookBody,
  ) {
    super();
  }
}

/** Asks for one hook and no other, whatever its trigger and conditions. */
@CommandHandler(RunHook)
class RunHookHandler implements ICommandHandler<RunHook> {
  constructor(
    private readonly runs: HookRuns,
    private readonly queries: QueryBus,
  ) {}

  async execute({ caller, nameOrId, request }: RunHook): Promise<Committed<{ id: string; name: string }>> {
    const hook = await this.runs.find(nameOrId, { mustBeEnabled: true });
    const { eventId, subject, data = {} } = request;
    const past = eventId === undefined ? undefined : await this.queries.execute(new GetEvent(eventId));
    const due = hook.schedule && dueFact({ ...hook, schedule: hook.schedule }, Date.now());
    const given = past
      ? triggerOf(past)
      : { type: MANUAL, subject: due?.subject ?? taskNamedIn(data), data: { ...due?.data } };
    const trigger = { type: given.type, subject: subject ?? given.subject, data: { ...given.data, ...data } };
    // Only an event that the hook answers shows in which state of its task the hook is meant to run.
    const isAsItWas = past && new HookIndex([hook]).triggeredBy(given.type).length > 0 && !('taskId' in data);
    const { receipts, refusal } = await this.runs.request(
      caller,
      hook,
      { ...trigger, time: isAsItWas ? past.time : undefined },
      past,
    );
    if (refusal !== undefined)
      throw new HooklineError('transition-refused', `cannot run hook "${hook.name}": ${refusal}`);
    return { id: hook.id, name: hook.name, events: receipts };
  }
}

export const HOOK_COMMANDS = [SaveHookHandler, DeleteHookHandler, ImportHooksHandler, RunHookHandler];
