import { Injectable } from '@nestjs/common';
import {
  canonicalType,
  formatDiagnostic,
  HooklineError,
  isPublished,
  TOOLS_PATTERN,
  TOOLS_TIMEOUT_MS,
  triggerOf,
} from '#contracts';
import { Bus } from '#engine/bus';
import { askService, requireEvent } from '#engine/http';
import type { Handlers } from '#engine/http';
import { EventStore } from '#engine/store';
import { variablesFor, variablesOf } from '#templates';
import type { AUTHORING_ROUTES } from '../api/hook-routes.js';
import { Definitions } from '../definitions.js';
import { hookEntries, readHooks } from '../files/hooks-file.js';
import { SourceFile } from '../files/source-file.js';
import { runTestFile } from '../files/test-file.js';
import { warnOfUnemittedTriggers } from '../files/unemitted-triggers.js';
import { Registry } from '../registry.js';
import { HookTester } from '../test-cases.js';
import { CurrentDefinitions } from './current-definitions.js';
import { ExecutionViews } from './execution-views.js';

@Injectable()
export class AuthoringHandlers {
  constructor(
    private readonly store: EventStore,
    private readonly bus: Bus,
    private readonly definitions: CurrentDefinitions,
    private readonly executions: ExecutionViews,
  ) {}

  readonly routes: Handlers<typeof AUTHORING_ROUTES> = {
    'POST /v1/hooks/validate': async ({ body }) => {
      const file = new SourceFile('', Buffer.from(body.content));
      const definitions = await this.definitions.read();
      // The entries are read before validation, because a file with an error gives none.
      const entries = hookEntries(file);
      const hooks = readHooks(file, definitions);
      if (body.isNew || body.hook !== undefined) {
        const { templates, config, hooks: inForce } = definitions;
        warnOfUnemittedTriggers([{ file, located: hooks }], [...templates.values()], config, [
          ...inForce.values(),
        ]);
        const registry = new Registry(definitions);
        const old = body.hook === undefined ? undefined : registry.find(body.hook);
        for (const { hook, path } of hooks) {
          const found = registry.checkName(hook, old);
          if (found) file[found.severity === 'error' ? 'error' : 'warn']([...path, 'name'], found.message);
        }
      }
      return {
        diagnostics: file.diagnostics.map(({ file: _, ...diagnostic }) => diagnostic),
        entries: entries.map(([entry]) => entry),
        lines: entries.map(([, path]) => file.lineOf(path)),
        triggers: [...new Set(hooks.flatMap(({ hook }) => hook.triggers))],
      };
    },

    'GET /v1/diagnostics': async () => ({ items: (await this.definitions.read()).diagnostics, next: null }),

    'POST /v1/hooks/test': async ({ body: { content } }) => {
      const file = new SourceFile('content', Buffer.from(content));
      const items = runTestFile(file, testerOf(await this.definitions.read()));
      if (file.isBroken)
        throw new HooklineError('invalid-request', file.diagnostics.map(formatDiagnostic).join('\n'));
      return { items, next: null };
    },

    'GET /v1/events/:id/test-case': async ({ id }) => {
      const event = await requireEvent(this.store, id);
      if (!isPublished(event.type))
        throw new HooklineError('invalid-request', `event ${id} is ${event.type}, which no hook can answer`);
      const { items } = await this.executions.progressOf(event);
      return testerOf(await this.definitions.read()).caseFrom(event, items);
    },

    'GET /v1/variables': async ({ query: { trigger } }) => {
      const type = canonicalType(trigger);
      const { events } = await this.store.read({
        type,
        records: !type.includes('*'),
        descending: true,
        limit: 1,
      });
      const latest = events[0] ? variablesOf({ ...triggerOf(events[0]) }) : {};
      const { config } = await this.definitions.read();
      return { items: variablesFor(type, latest, config.secrets), next: null };
    },

    // A worker is asked, since only workers have the workspace's files and the servers' keys.
    'GET /v1/mcp-tools': async () => {
      const { mcpServers, secrets } = (await this.definitions.read()).config;
      const request = { mcpServers, secrets };
      return {
        items: await askService(this.bus, TOOLS_PATTERN, request, 1.5 * TOOLS_TIMEOUT_MS),
        next: null,
      };
    },
  };
}

/** Tests see what `hookline test` sees with no server: the hooks of files, as those are written. */
function testerOf({ hooks }: Definitions): HookTester {
  return new HookTester([...hooks.values()].filter(({ file }) => file !== undefined));
}
