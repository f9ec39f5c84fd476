import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { EVENT_TYPE_PATTERN } from '#contracts';
import type { Page, ToolServer, Validation, Variable } from '#contracts';
import { toolServer, validation, variable } from '#contracts/authoring-views';
import { Allow } from '../access/access.guard.js';
import { CqrsController } from '../http/cqrs-controller.js';
import { Answers, pageOf, Takes } from '../http/openapi.js';
import { Matching, parsed } from '../http/validation.js';
import { ListTools, ListVariables, ValidateHooks } from './authoring.queries.js';

const validationBody = z.strictObject({
  content: z.string().describe('The text of a hooks file, or of one hook.'),
});

class VariablesQuery {
  @Matching('required', EVENT_TYPE_PATTERN, 'an event type, or a pattern such as task:*') trigger!: string;
}

@Controller('v1')
export class AuthoringController extends CqrsController {
  @Post('hooks/validate')
  @Allow('admin')
  @Takes(validationBody)
  @Answers(200, validation, 'Check hooks against the configuration in force, and save nothing')
  validate(@Body() body: unknown): Promise<Validation> {
    return this.queries.execute(new ValidateHooks(parsed(validationBody, body, 'the body').content));
  }

  @Get('variables')
  @Allow('any-token')
  @Answers(200, pageOf(variable), "List a trigger's variables")
  variables(@Query() { trigger }: VariablesQuery): Promise<Page<Variable>> {
    return this.queries.execute(new ListVariables(trigger));
  }

  @Get('mcp-tools')
  @Allow('admin')
  @Answers(200, pageOf(toolServer), "Connect to the workspace's MCP servers, and list their tools")
  tools(): Promise<Page<ToolServer>> {
    return this.queries.execute(new ListTools());
  }
}
