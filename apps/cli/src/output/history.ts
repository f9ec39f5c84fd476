import { dollars, stepRequestedBy } from '#contracts';
import type { Fact, JsonObject } from '#contracts';
import type { EventBrief } from '#engine/api';
import type { Backtest, Difference, Trace, TraceNode, Why } from '#history/api';
import { counted, traceTotals } from '#sdk/wording';
import { brief, duration, status, table, when } from './layout.js';
import { paint, plain } from './output.js';

const DEEPEST = 24;

export function subjectColumn({ type, subject, data = {} }: EventBrief & Partial<Fact>): string {
  return [stepRequestedBy({ type, data })?.name, subject].filter(Boolean).join(' ');
}

export function eventLine(event: EventBrief): string {
  const { position, time, type } = event;
  return `${paint.dim(`${String(position || '').padStart(6)}  ${when(time)}`)}  ${type.padEnd(22)}  ${plain(subjectColumn(event))}`.trimEnd();
}

export function whyReport({ event, note, hooks }: Why): string {
  const rows = table(hooks, {
    HOOK: ({ hookName }) => hookName,
    RAN: ({ ran, verdict }) =>
      ran ? paint.green('yes') : verdict === 'waiting' ? paint.yellow('not yet') : 'no',
    WHY: ({ reason }) => brief(reason, 200),
    EXECUTION: ({ executionId }) => executionId && paint.dim(executionId),
  });
  return `${eventLine(event).trimStart()}\n\n${note ?? rows}`;
}

export function traceTree(trace: Trace): string {
  const { items } = trace;
  const lastChildren = new Set(new Map(items.map(({ parentId, id }) => [parentId, id])).values());
  const rails: string[] = [];
  const lines = items.map((node) => {
    const { depth, id } = node;
    const isLast = lastChildren.has(id);
    const above = rails.slice(Math.max(depth - (depth % DEEPEST), 1), depth).join('');
    const fork = depth === 0 ? '' : depth % DEEPEST === 0 ? '⋯ ' : isLast ? '└ ' : '├ ';
    rails[depth] = isLast ? '  ' : '│ ';
    return paint.dim(above + fork) + nodeLine(node);
  });
  return [...lines, '', traceTotals(trace).join(', ')].join('\n');
}

function nodeLine(node: TraceNode): string {
  const { kind, name, subject, depth, costUsd } = node;
  const label = { event: name, execution: `hook ${name}`, session: `${name} session` }[kind];
  const parts = [
    node.asked ? paint.bold(`${label} ◀`) : label,
    kind === 'event' && brief(subject),
    node.status && status(node.status),
    duration(node.duration),
    costUsd !== undefined && dollars(costUsd, node.atLeast),
    brief(node.error),
    brief(node.note, 200),
    depth === 0 && paint.dim([when(node.time), node.user].filter(Boolean).join(' by ')),
    paint.dim(node.id),
  ];
  return parts.filter(Boolean).join('  ');
}

export function backtestReport(result: Backtest): string {
  const { replaces, events, gained, lost, changed, unchanged, hooks, differences, note } = result;
  const total = gained + lost + changed;
  const counts = table(hooks, {
    HOOK: ({ hookName }) => hookName,
    GAINED: (hook) => hook.gained,
    LOST: (hook) => hook.lost,
    CHANGED: (hook) => hook.changed,
    UNCHANGED: (hook) => hook.unchanged,
  });
  return [
    `${replaces.length > 0 ? `In place of ${replaces.join(', ')}` : 'Beside the hooks that there were'}, over ${counted(events, 'event')}:`,
    ...differences.map(differenceLines),
    ...(total > differences.length ? [`… and ${total - differences.length} more; --limit shows more.`] : []),
    total === 0 ? `No difference in ${counted(unchanged, 'execution')}.` : counts,
    paint.dim(note),
  ].join('\n\n');
}

function differenceLines(difference: Difference): string {
  const {
    change,
    hookName,
    event,
    before = [],
    after = [],
    settingsBefore = {},
    settingsAfter = {},
  } = difference;
  const [old, fresh] = [before.map(actionText), after.map(actionText)];
  // If the short forms are equal, a change is in a detail that they omit, so the full forms are shown.
  const isInDetail =
    old.join() === fresh.join() && before.map(fullText).join() !== after.map(fullText).join();
  const [was, is] = isInDetail ? [before.map(fullText), after.map(fullText)] : [old, fresh];
  return [
    `${paint.bold(`${change} ${hookName}`)}  ${eventLine(event).trimStart()}`,
    ...changedLine(fullText(settingsBefore), fullText(settingsAfter)),
    ...(was.length > is.length ? was : is).flatMap((_, index) => changedLine(was[index], is[index])),
  ].join('\n');
}

function changedLine(from = '', to = ''): string[] {
  const lines =
    from === to ? [to && `    ${to}`] : [from && paint.red(`  - ${from}`), to && paint.green(`  + ${to}`)];
  return lines.filter(Boolean);
}

function actionText({ timeout: _, retry: __, blocking: ___, ...action }: JsonObject): string {
  const isTelling = ([key, value]: [string, unknown]): boolean =>
    !['{}', '[]', 'false', '""'].includes(JSON.stringify(value)) && !(key === 'cwd' && value === '.');
  return fullText(Object.fromEntries(Object.entries(action).filter(isTelling)));
}

function fullText({ type, ...fields }: JsonObject): string {
  const pairs = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return plain([...(typeof type === 'string' ? [type] : []), ...pairs].join('  '));
}
