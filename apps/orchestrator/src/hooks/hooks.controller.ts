import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import type {
  Committed,
  HookChange,
  HookSummary,
  ImportedHook,
  JsonObject,
  Page,
  SavedHook,
} from '#contracts';
import { committed, hookChange, hookSummary, importedHook, savedHook } from '#contracts/views';
import { Allow } from '../access/access.guard.js';
import { Who } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf, Takes } from '../http/openapi.js';
import { PageQuery } from '../reading/page.dto.js';
import { DeleteHook, ImportHooks, RunHook, SaveHook } from './hooks.commands.js';
import { readDefinition, readEntries, RunHookBody } from './hooks.dto.js';
import { ExportHooks, GetHook, GetHookHistory, ListHooks } from './hooks.queries.js';

const definition = z.looseObject({}).describe('A hook, as in a hooks file.');

@Controller('v1')
export class HooksController extends CqrsController {
  @Get('hooks')
  @Allow('any-token')
  @Answers(200, pageOf(hookSummary), 'List the hooks in force')
  list(@Query() query: PageQuery): Promise<Page<HookSummary>> {
    return this.queries.execute(new ListHooks(query));
  }

  @Post('hooks')
  @Allow('admin')
  @Takes(definition)
  @Answers(201, savedHook.extend(committed), 'Create a hook')
  create(@Who() caller: Caller, @Body() body: unknown): Promise<Committed<SavedHook>> {
    return this.commands.execute(new SaveHook(caller, readDefinition(body)));
  }

  @Post('hooks/import')
  @Allow('admin')
  @Takes(z.array(definition))
  @Answers(
    200,
    z.object({ items: z.array(importedHook) }),
    'Create or replace hooks; a faulty entry stops no other',
  )
  import(@Who() caller: Caller, @Body() body: unknown): Promise<{ items: ImportedHook[] }> {
    return this.commands.execute(new ImportHooks(caller, readEntries(body)));
  }

  // Not under `hooks/`, where it would hide a hook that is named so.
  @Get('hooks-export')
  @Allow('any-token')
  @Answers(200, z.array(definition), 'Export every hook, in a form that an import or a hooks file takes')
  export(): Promise<JsonObject[]> {
    return this.queries.execute(new ExportHooks());
  }

  @Get('hooks/:id')
  @Allow('any-token')
  @Answers(200, hookSummary, 'Read a hook, by name or id')
  get(@Param('id') id: string): Promise<HookSummary> {
    return this.queries.execute(new GetHook(id));
  }

  @Get('hooks/:id/history')
  @Allow('any-token')
  @Answers(200, pageOf(hookChange), "List a hook's versions and switches")
  history(@Param('id') id: string): Promise<Page<HookChange>> {
    return this.queries.execute(new GetHookHistory(id));
  }

  @Patch('hooks/:id')
  @Allow('admin')
  @Takes(definition)
  @Answers(
    200,
    savedHook.extend(committed),
    'Replace some keys of a hook; of one from a file, only `enabled`',
  )
  edit(@Who() caller: Caller, @Param('id') id: string, @Body() body: unknown): Promise<Committed<SavedHook>> {
    return this.commands.execute(new SaveHook(caller, readDefinition(body), id));
  }

  @Delete('hooks/:id')
  @Allow('admin')
  @Answers(200, z.object({ id: z.uuid(), ...committed }), 'Delete a hook that is in no file')
  delete(@Who() caller: Caller, @Param('id') id: string): Promise<Committed<{ id?: string }>> {
    return this.commands.execute(new DeleteHook(caller, id));
  }

  @Post('hooks/:id/run')
  @Allow('admin')
  @Answers(
    200,
    z.object({ id: z.uuid(), name: z.string(), ...committed }),
    'Run a hook, with given data or a past event',
  )
  run(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Body() body: RunHookBody,
  ): Promise<Committed<{ id: string; name: string }>> {
    return this.commands.execute(new RunHook(caller, id, body));
  }
}
