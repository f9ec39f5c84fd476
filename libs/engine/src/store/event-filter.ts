import picomatch from 'picomatch';
import { RENAMED_TYPES, RESERVED_TYPE, storedTypes } from '#contracts';
import { searchPattern } from './search-pattern.js';

export interface EventFilter {
  after?: number;
  through?: number;
  /** Newest first; `after` then counts downwards. */
  descending?: boolean;
  limit?: number;
  type?: string;
  /** Any of these types and patterns, as a hook takes them: in any letter case, and no pattern matches a reserved type. */
  triggers?: string[];
  subject?: string;
  search?: string;
  subjects?: string[];
  correlationId?: string;
  stream?: string;
  since?: string;
  /** Exclusive, unlike `through`. */
  until?: string;
  published?: boolean;
  /** Only what Hookline itself decided, which is all that can change a read model. */
  decided?: boolean;
  /** `false` leaves out Hookline's own record. */
  records?: boolean;
}

const RESERVED = `'${RESERVED_TYPE.source}'`;

export function conditionOf(filter: EventFilter, parameters: unknown[]): string {
  const { type, triggers } = filter;
  const bound = (value: unknown): string => `$${parameters.push(value)}`;
  const tests = Object.entries({
    [filter.descending ? 'position <' : 'position >']: filter.after,
    'position <=': filter.through,
    'subject =': filter.subject,
    'subject ~': filter.search && searchPattern(filter.search),
    'correlation_id =': filter.correlationId,
    'stream =': filter.stream,
    'time >=': filter.since,
    'time <': filter.until,
  }).flatMap(([test, value]) => (value === undefined ? [] : `${test} ${bound(value)}`));
  if (type !== undefined) tests.push(typeCondition(type, bound));
  if (triggers) {
    const lower = triggers.map((trigger) => trigger.toLowerCase());
    const patterns = lower.filter((trigger) => trigger.includes('*')).map(asLike);
    tests.push(
      `(lower(type) = any(${bound(storedTypes(lower))}) or lower(type) like any(${bound(patterns)}) and type !~ ${RESERVED})`,
    );
  }
  if (filter.subjects) tests.push(`subject = any(${bound(filter.subjects)})`);
  if (filter.published) tests.push('published');
  if (filter.decided) tests.push('stream is not null');
  if (filter.records === false) tests.push(`type !~ ${RESERVED}`);
  return tests.join(' and ') || 'true';
}

/** A renamed type is found by either of its names, whichever of them it is stored under. */
function typeCondition(type: string, bound: (value: unknown) => string): string {
  if (!type.includes('*')) return `type in (${storedTypes([type]).map(bound).join(', ')})`;
  const matches = picomatch(type, { nocase: true });
  const renamed = [...RENAMED_TYPES].filter((names) => names.some((name) => matches(name))).flat();
  return `(type ilike ${bound(asLike(type))} or type = any(${bound(renamed)}))`;
}

function asLike(pattern: string): string {
  return pattern.replaceAll('_', '\\_').replaceAll('*', '%');
}
