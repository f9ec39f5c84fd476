import { Controller } from '@nestjs/common';
import type { Diagnostic, JsonObject, Page, TestResult, ToolServer, Validation, Variable } from '#contracts';
import { CqrsController } from '../http/cqrs-controller.js';
import { Route } from '../http/route.js';
import type { Input } from '../http/route.js';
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
