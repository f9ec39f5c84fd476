import { Controller } from '@nestjs/common';
import type { Diagnostic, Page, ToolServer, Validation, Variable } from '#contracts';
import { CqrsController } from '../http/cqrs-controller.js';
import { Route } from '../http/route.js';
import type { Input } from '../http/route.js';
import { ListDiagnostics, ListTools, ListVariables, ValidateHooks } from './authoring.queries.js';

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

  @Route('GET /v1/variables')
  variables({ query }: Input<'GET /v1/variables'>): Promise<Page<Variable>> {
    return this.queries.execute(new ListVariables(query.trigger));
  }

  @Route('GET /v1/mcp-tools')
  tools(): Promise<Page<ToolServer>> {
    return this.queries.execute(new ListTools());
  }
}
