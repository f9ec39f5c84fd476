import { Controller } from '@nestjs/common';
import { HooklineError, isJsonObject, LIMITS } from '#contracts';
import type { JsonObject } from '#contracts';
import type {
  Committed,
  HookChange,
  HookSummary,
  ImportedHook,
  Page,
  SavedHook,
} from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import { AcceptDefinitions } from './accept-definitions.command.js';
import type { Accepted } from './accept-definitions.command.js';
import { DeleteHook, ImportHooks, RunHook, SaveHook } from './hooks.commands.js';
import { ExportHooks, GetHook, GetHookHistory, ListHooks } from './hooks.queries.js';

@Controller()
export class HooksController extends CqrsController {
  @Route('POST /v1/definitions/accept')
  accept({ caller }: Input<'POST /v1/definitions/accept'>): Promise<Accepted> {
    return this.commands.execute(new AcceptDefinitions(caller));
  }

  @Route('GET /v1/hooks')
  list({ query }: Input<'GET /v1/hooks'>): Promise<Page<HookSummary>> {
    return this.queries.execute(new ListHooks(query));
  }

  @Route('POST /v1/hooks')
  create({ caller, body }: Input<'POST /v1/hooks'>): Promise<Committed<SavedHook>> {
    return this.commands.execute(new SaveHook(caller, body));
  }

  @Route('POST /v1/hooks/import')
  import({ caller, body }: Input<'POST /v1/hooks/import'>): Promise<{ items: ImportedHook[] }> {
    return this.commands.execute(new ImportHooks(caller, readEntries(body)));
  }

  @Route('GET /v1/hooks-export')
  export(): Promise<JsonObject[]> {
    return this.queries.execute(new ExportHooks());
  }

  @Route('GET /v1/hooks/:id')
  get({ id }: Input<'GET /v1/hooks/:id'>): Promise<HookSummary> {
    return this.queries.execute(new GetHook(id));
  }

  @Route('GET /v1/hooks/:id/history')
  history({ id }: Input<'GET /v1/hooks/:id/history'>): Promise<Page<HookChange>> {
    return this.queries.execute(new GetHookHistory(id));
  }

  @Route('PATCH /v1/hooks/:id')
  edit({ caller, id, body, query }: Input<'PATCH /v1/hooks/:id'>): Promise<Committed<SavedHook>> {
    return this.commands.execute(new SaveHook(caller, body, id, query.ifVersion));
  }

  @Route('DELETE /v1/hooks/:id')
  delete({ caller, id, query }: Input<'DELETE /v1/hooks/:id'>): Promise<Committed<{ id: string }>> {
    return this.commands.execute(new DeleteHook(caller, id, query.ifVersion)) as Promise<
      Committed<{ id: string }>
    >;
  }

  @Route('POST /v1/hooks/:id/run')
  run({
    caller,
    id,
    body,
  }: Input<'POST /v1/hooks/:id/run'>): Promise<Committed<{ id: string; name: string }>> {
    return this.commands.execute(new RunHook(caller, id, body));
  }
}

/** An import takes a list, `{ hooks }` with a list, or one hook. */
function readEntries(body: unknown): unknown[] {
  const listed = isJsonObject(body) && 'hooks' in body ? body.hooks : body;
  if (isJsonObject(listed)) return [listed];
  if (!Array.isArray(listed))
    throw new HooklineError('invalid-request', 'the body must be a JSON object, or a list of them');
  if (listed.length > LIMITS.hooks)
    throw new HooklineError('too-large', `an import is limited to ${LIMITS.hooks} hooks`);
  return listed;
}
