import { Controller } from '@nestjs/common';
import type { Diagnostic, JsonObject } from '#contracts';
import type { Page } from '../../../engine/src/api/views.js';
import { CqrsController } from '../../../engine/src/http/cqrs-controller.js';
import { Route } from '../../../engine/src/http/route.js';
import type { Input } from '../../../engine/src/http/route.js';
import type { TestResult, ToolServer, Validation, Variable } from '../api/authoring-views.js';
import { ListDiagnostics, ListTools, ListVariables, ValidateHooks } from './authoring.queries.js';
import { GetTestCase, TestHooks } from './hook-tests.queries.js';

@Controller()
export class AuthoringController extends CqrsController {
  @Route('POST /v1/hooks/validate')
  validate({ body }: Input<'POST /v1/hooks/validate'>): Promise<Validation> {
    return this.queries.execute(new ValidateHooks(body));
  }

  @Route('GET /v1/diagnostics')
  diagnostics(): Promise<Page<Diagnostic>> {
    return this.queries.execute(new ListDiagnostics());
  }

  @Route('POST /v1/hooks/test')
  test({ body }: Input<'POST /v1/hooks/test'>): Promise<Page<TestResult>> {
    return this.queries.execute(new TestHooks(body.content));
  }

  @Route('GET /v1/events/:id/test-case')
  testCase({ id }: Input<'GET /v1/events/:id/test-case'>): Promise<JsonObject> {
    return this.queries.execute(new GetTestCase(id));
  }

  @Route('GET /v1/variables')
  variables({ query }: Input<'GET /v1/variables'>): Promise<Page<Variable>> {
    return this.queries.execute(new ListVariables(query.trigger));
  }

  @Route('GET /v1/mcp-tools')
  tools(): Promise<Page<ToolServer>> {
    return this.queries.execute(new ListTools());
  }
}
