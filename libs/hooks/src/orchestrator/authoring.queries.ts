import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { canonicalType, TOOLS_TIMEOUT_MS, TOOLS_PATTERN, triggerOf } from '#contracts';
import type { Diagnostic } from '#contracts';
import { Bus } from '#engine/bus';
import { EventStore } from '#engine/store';
import { variablesFor, variablesOf } from '#templates';
import type { Page } from '../../../engine/src/api/views.js';
import { askService } from '../../../engine/src/http/ask-service.js';
import type { ToolServer, Validation, Variable } from '../api/authoring-views.js';
import type { ValidateBody } from '../api/hook-routes.js';
import { hookEntries, readHooks } from '../files/hooks-file.js';
import { SourceFile } from '../files/source-file.js';
import { Registry } from '../registry.js';
import { CurrentDefinitions } from './current-definitions.js';

export class ValidateHooks extends Query<Validation> {
  constructor(readonly request: ValidateBody) {
    super();
  }
}

@QueryHandler(ValidateHooks)
class ValidateHooksHandler implements IQueryHandler<ValidateHooks> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute({ request }: ValidateHooks): Promise<Validation> {
    const file = new SourceFile('', Buffer.from(request.content));
    const definitions = await this.definitions.read();
    // The entries are read before validation, because a file with an error gives none.
    const entries = hookEntries(file);
    const hooks = readHooks(file, definitions);
    if (request.isNew || request.hook !== undefined) {
      const registry = new Registry(definitions);
      const old = request.hook === undefined ? undefined : registry.find(request.hook);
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
  }
}

export class ListDiagnostics extends Query<Page<Diagnostic>> {}

@QueryHandler(ListDiagnostics)
class ListDiagnosticsHandler implements IQueryHandler<ListDiagnostics> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute(): Promise<Page<Diagnostic>> {
    return { items: (await this.definitions.read()).diagnostics, next: null };
  }
}

export class ListVariables extends Query<Page<Variable>> {
  constructor(readonly trigger: string) {
    super();
  }
}

@QueryHandler(ListVariables)
class ListVariablesHandler implements IQueryHandler<ListVariables> {
  constructor(
    private readonly store: EventStore,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async execute({ trigger }: ListVariables): Promise<Page<Variable>> {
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
  }
}

export class ListTools extends Query<Page<ToolServer>> {}

/** Only a worker has the workspace's files and the servers' keys, so one is asked. */
@QueryHandler(ListTools)
class ListToolsHandler implements IQueryHandler<ListTools> {
  constructor(
    private readonly bus: Bus,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async execute(): Promise<Page<ToolServer>> {
    const { mcpServers, secrets } = (await this.definitions.read()).config;
    const request = { mcpServers, secrets };
    return { items: await askService(this.bus, TOOLS_PATTERN, request, 1.5 * TOOLS_TIMEOUT_MS), next: null };
  }
}

export const AUTHORING_QUERIES = [
  ValidateHooksHandler,
  ListDiagnosticsHandler,
  ListVariablesHandler,
  ListToolsHandler,
];
