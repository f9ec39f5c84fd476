import { DEFINITIONS_STREAM, formatDiagnostic, HooklineError } from '#contracts';
import type { DefinitionFact } from '#contracts';
import type { Caller } from '#engine/http';
import { EventStore } from '#engine/store';
import { Backtester, Definitions, identifierOfFileHooks, readHooks, Registry, SourceFile } from '#hooks';
import type { BacktestBody } from '../api/routes.js';
import type { Backtest } from '../api/views.js';
import { rangeFilterOf } from './range-filter.js';

export async function runBacktest(
  store: EventStore,
  request: BacktestBody,
  { hasHungUp }: Caller,
): Promise<Backtest> {
  const through = await store.head();
  const history = await store.readStreams<DefinitionFact>(DEFINITIONS_STREAM);
  const definitions = new Definitions(history);
  const file = new SourceFile(request.file ?? 'content', Buffer.from(request.content));
  const replaced = request.hook === undefined ? undefined : new Registry(definitions).find(request.hook);
  const identify = identifierOfFileHooks(definitions);
  const edited = readHooks(file, definitions).map(({ hook }) =>
    replaced ? { ...hook, id: replaced.id } : identify(hook),
  );
  if (replaced && edited.length > 1)
    file.error([], `it replaces hook "${replaced.name}", so it must hold one hook`);
  const errors = file.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new HooklineError('invalid-request', errors.map(formatDiagnostic).join('\n'));

  const backtester = new Backtester(edited, request.file, history, request.limit, request.isNew);
  for await (const events of store.pages({
    ...rangeFilterOf(request),
    triggers: backtester.triggers,
    through,
  })) {
    if (hasHungUp?.()) break;
    for (const event of events) backtester.take(event);
  }
  if (request.type === undefined && request.subject === undefined) {
    const [first] = (await store.read({ after: rangeFilterOf(request).after, limit: 1 })).events;
    const since = Date.parse(request.since ?? first?.time ?? new Date().toISOString());
    backtester.takeNewDueTimes(
      since,
      Math.min(Date.now(), request.until ? Date.parse(request.until) : Infinity),
    );
  }
  return backtester.result;
}
