import { Query, QueryBus, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { formatDiagnostic, HooklineError, isPublished } from '#contracts';
import type { JsonObject } from '#contracts';
import type { Page } from '../../../engine/src/api/views.js';
import { GetEvent, GetProgress } from '../../../history/src/orchestrator/events.queries.js';
import type { TestResult } from '../api/authoring-views.js';
import type { Definitions } from '../definitions.js';
import { SourceFile } from '../files/source-file.js';
import { runTestFile } from '../files/test-file.js';
import { HookTester } from '../test-cases.js';
import { CurrentDefinitions } from './current-definitions.js';

/** Tests see what `hookline test` sees with no server: the hooks of files, as those are written. */
function testerOf({ hooks }: Definitions): HookTester {
  return new HookTester([...hooks.values()].filter(({ file }) => file !== undefined));
}

export class TestHooks extends Query<Page<TestResult>> {
  constructor(readonly content: string) {
    super();
  }
}

@QueryHandler(TestHooks)
class TestHooksHandler implements IQueryHandler<TestHooks> {
  constructor(private readonly definitions: CurrentDefinitions) {}

  async execute({ content }: TestHooks): Promise<Page<TestResult>> {
    const file = new SourceFile('content', Buffer.from(content));
    const items = runTestFile(file, testerOf(await this.definitions.read()));
    if (file.isBroken)
      throw new HooklineError('invalid-request', file.diagnostics.map(formatDiagnostic).join('\n'));
    return { items, next: null };
  }
}

export class GetTestCase extends Query<JsonObject> {
  constructor(readonly eventId: string) {
    super();
  }
}

@QueryHandler(GetTestCase)
class GetTestCaseHandler implements IQueryHandler<GetTestCase> {
  constructor(
    private readonly definitions: CurrentDefinitions,
    private readonly queries: QueryBus,
  ) {}

  async execute({ eventId }: GetTestCase): Promise<JsonObject> {
    const event = await this.queries.execute(new GetEvent(eventId));
    if (!isPublished(event.type))
      throw new HooklineError(
        'invalid-request',
        `event ${eventId} is ${event.type}, which no hook can answer`,
      );
    const { items } = await this.queries.execute(new GetProgress(event));
    return testerOf(await this.definitions.read()).caseFrom(event, items);
  }
}

export const HOOK_TEST_QUERIES = [TestHooksHandler, GetTestCaseHandler];
