import { Injectable } from '@nestjs/common';
import {
  DEFINITIONS_STREAM,
  HooklineError,
  inDefinitionOrder,
  isJsonObject,
  LIMITS,
  MANUAL,
  taskNamedIn,
  triggerOf,
} from '#contracts';
import type { DefinitionFact } from '#contracts';
import { ALLOW_PATTERN, isAllowed } from '#contracts/sandbox';
import type { Committed } from '#engine/api';
import { Bus } from '#engine/bus';
import { CommandRunner } from '#engine/commands';
import type { Decided } from '#engine/commands';
import { askService, longPoll, ReadModels, requireEvent } from '#engine/http';
import type { Caller, Handlers } from '#engine/http';
import { EventStore } from '#engine/store';
import type { HOOK_ROUTES } from '../api/hook-routes.js';
import type { HookSummary, SavedHook } from '../api/views.js';
import { changesOf } from '../changes.js';
import { DEFINITIONS } from '../definitions-decider.js';
import type { DefinitionsCommand, RegistryAnswer } from '../definitions-decider.js';
import { HOOKS } from '../event-store/read-models.js';
import { checkedAccess } from '../files/allow.js';
import type { Allowed } from '../files/allow.js';
import { isConfigPath } from '../files/definition-paths.js';
import { HookIndex } from '../hook-index.js';
import { exported } from '../registry.js';
import { dueFact } from '../schedule.js';
import { CurrentDefinitions } from './current-definitions.js';
import { HookRuns } from './hook-runs.js';
import { hooksNamed, hookSummaryOf } from './hook-views.js';

const MOST_POLLS = 4;
const EDIT_MS = 10_000;

@Injectable()
export class HookHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly models: ReadModels,
    private readonly runner: CommandRunner,
    private readonly runs: HookRuns,
    private readonly definitions: CurrentDefinitions,
  ) {}

  readonly routes: Handlers<typeof HOOK_ROUTES> = {
    // Only the watcher has the checkout, so this records the person's word and waits for the watcher to act on it.
    'POST /v1/definitions/accept': async ({ caller }) => {
      const { events, receipts } = await this.change(caller, { do: 'accept-files' });
      const look = async (): Promise<string[] | undefined> => {
        const since = await this.store.readStreamAfter<DefinitionFact>(
          DEFINITIONS_STREAM,
          events[0]?.streamversion ?? 0,
        );
        if (!since.some(({ type }) => type === 'hook:files-seen')) return undefined;
        return since.flatMap(({ type, data }) => (type === 'hook:file-taken' ? data.path : [])).sort();
      };
      let files: string[] | undefined;
      for (let polls = 0; !files && polls < MOST_POLLS; polls++)
        files = await longPoll(this.bus, 'committed', look);
      return { files: files ?? [], pending: !files, events: receipts };
    },

    'POST /v1/sandbox/allow': async ({ body }) => {
      const access = checkedAccess(body);
      // The edit is a save, which would put in force whatever else the checkout's file has.
      const [other] =
        (await this.definitions.read()).seen?.differing.filter((path) => isConfigPath(path)) ?? [];
      if (other !== undefined) {
        throw new HooklineError(
          'conflict',
          `the checkout's ${other} is not the one in force; switch back to its branch, or run "hookline definitions accept" first`,
        );
      }
      const edit = await askService<Allowed | { refusal: string }>(this.bus, ALLOW_PATTERN, access, EDIT_MS);
      if ('refusal' in edit) throw new HooklineError('conflict', edit.refusal);
      const look = async (): Promise<true | undefined> =>
        isAllowed(access, (await this.definitions.read()).config) || undefined;
      let isInForce = await look();
      for (let polls = 0; !isInForce && polls < MOST_POLLS; polls++)
        isInForce = await longPoll(this.bus, 'committed', look);
      return { ...access, ...edit, pending: !isInForce };
    },

    'GET /v1/hooks': async ({ query }) => {
      await this.models.catchUp();
      const { items, next } = await this.models.page(HOOKS, query, { removed: false });
      return { items: items.map(hookSummaryOf), next };
    },

    'GET /v1/hooks/:id': async ({ id }) => {
      const hook = await this.summary(id);
      const content = (await this.definitions.read()).files.get(hook.file ?? '');
      return { ...hook, fileText: content && 'text' in content ? content.text : undefined };
    },

    'GET /v1/hooks/:id/history': async ({ id }) => {
      await this.models.catchUp();
      const rows = await hooksNamed(this.models, id);
      const present = rows.filter(({ removed }) => !removed);
      const facts = await this.store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
      const items = (present.length > 0 ? present : rows)
        .flatMap(({ key }) => changesOf(facts.filter(({ subject }) => subject === key)))
        .sort((a, b) => a.time.localeCompare(b.time));
      return { items, next: null };
    },

    'GET /v1/hooks-export': async () => {
      await this.models.catchUp();
      const rows = await this.models.of(HOOKS).findBy({ removed: false });
      return rows
        .map(hookSummaryOf)
        .sort(inDefinitionOrder)
        .map(({ definition, createdAt, modifiedAt, executionCount, lastExecutedAt, ...hook }) => ({
          ...exported({ ...hook, written: definition }),
          ...{ createdAt: Date.parse(createdAt), modifiedAt: Date.parse(modifiedAt), executionCount },
          lastExecutedAt: lastExecutedAt && Date.parse(lastExecutedAt),
        }));
    },

    'POST /v1/hooks': ({ caller, body }) => this.save(caller, { do: 'create', entry: body }),

    'PATCH /v1/hooks/:id': ({ caller, id, body, query }) =>
      this.save(caller, { do: 'edit', hook: id, patch: body, ifVersion: query.ifVersion }),

    'DELETE /v1/hooks/:id': async ({ caller, id, query }) => {
      const { events, receipts } = await this.change(caller, {
        do: 'remove',
        hook: id,
        ifVersion: query.ifVersion,
      });
      return { id: events[0]?.subject as string, events: receipts };
    },

    'POST /v1/hooks/import': async ({ caller, body }) => {
      const entries = readEntries(body);
      // An import is idempotent, and a repeat must still report the entries that it refuses, so the command id is dropped.
      const { answer } = await this.change({ ...caller, commandId: undefined }, { do: 'import', entries });
      return { items: answer?.imported ?? [] };
    },

    'POST /v1/hooks/:id/run': async ({ caller, id, body }) => {
      const hook = await this.runs.find(id, { mustBeEnabled: true });
      const { eventId, subject, data = {} } = body;
      const past = eventId === undefined ? undefined : await requireEvent(this.store, eventId);
      const due = hook.schedule && dueFact({ ...hook, schedule: hook.schedule }, Date.now());
      const given = past
        ? triggerOf(past)
        : { type: MANUAL, subject: due?.subject ?? taskNamedIn(data), data: { ...due?.data } };
      const trigger = {
        type: given.type,
        subject: subject ?? given.subject,
        data: { ...given.data, ...data },
      };
      // Only an event that the hook answers shows in which state of its task the hook is meant to run.
      const isAsItWas =
        past && new HookIndex([hook]).triggeredBy(given.type).length > 0 && !('taskId' in data);
      const { receipts, refusal } = await this.runs.request(
        caller,
        hook,
        { ...trigger, time: isAsItWas ? past.time : undefined },
        past,
      );
      if (refusal !== undefined)
        throw new HooklineError('transition-refused', `cannot run hook "${hook.name}": ${refusal}`);
      return { id: hook.id, name: hook.name, events: receipts };
    },
  };

  private change(
    caller: Caller,
    command: DefinitionsCommand,
  ): Promise<Decided<DefinitionFact, RegistryAnswer>> {
    return this.runner.run(DEFINITIONS, caller, { stream: DEFINITIONS_STREAM, gather: () => command });
  }

  private async save(caller: Caller, command: DefinitionsCommand): Promise<Committed<SavedHook>> {
    const { events, receipts, answer } = await this.change(caller, command);
    const hook = await this.summary(events[0]?.subject ?? answer?.saved?.hook.id ?? '');
    return { ...hook, warnings: answer?.saved?.warnings ?? [], events: receipts };
  }

  private async summary(nameOrId: string): Promise<HookSummary> {
    await this.models.catchUp();
    const rows = await hooksNamed(this.models, nameOrId);
    const [row, ...others] = rows.filter(({ removed }) => !removed);
    if (!row) throw new HooklineError('not-found', `hook "${rows[0]?.name}" has been removed`);
    if (others.length > 0)
      throw new HooklineError('ambiguous-id', `several hooks are named "${nameOrId}"; use an id`);
    return hookSummaryOf(row);
  }
}

function readEntries(body: unknown): unknown[] {
  const listed = isJsonObject(body) && 'hooks' in body ? body.hooks : body;
  if (isJsonObject(listed)) return [listed];
  if (!Array.isArray(listed))
    throw new HooklineError('invalid-request', 'the body must be a JSON object, or a list of them');
  if (listed.length > LIMITS.hooks)
    throw new HooklineError('too-large', `an import is limited to ${LIMITS.hooks} hooks`);
  return listed;
}
