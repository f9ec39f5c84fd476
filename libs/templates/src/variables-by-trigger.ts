import { areaOf, firstCharacters, isJsonObject } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { EVENT_FIELDS } from '#contracts/event-fields';
import type { Variable } from '#hooks/api';

const ALWAYS = ['timestamp', 'triggerType', 'user', 'event.id', 'event.subject'];

const PARTS: Partial<Record<string, string[]>> = {
  task: ['title', 'body', 'status', 'file', 'branch', 'worktree'],
  chain: ['title', 'status', 'branch'],
};

function fieldsOf(trigger: string): string[] {
  const [, ofArea = []] = [...EVENT_FIELDS].find(([type]) => areaOf(type) === areaOf(trigger)) ?? [];
  return (EVENT_FIELDS.get(trigger) ?? ofArea).flatMap(
    (name) => PARTS[name]?.map((part) => `${name}.${part}`) ?? name,
  );
}

const EXAMPLE_CHARACTERS = 200;

export function variablesFor(trigger: string, latest: JsonObject, secrets: string[]): Variable[] {
  const given = Object.entries(latest).flatMap(([key, value]): [string, Json | undefined][] =>
    isJsonObject(value)
      ? Object.entries(value).map(([part, inner]) => [`${key}.${part}`, inner])
      : [[key, value]],
  );
  const examples = new Map(given);
  const others = given.flatMap(([name, value]) =>
    value === undefined || name.startsWith('event.') ? [] : name,
  );
  const names = [...fieldsOf(trigger), ...others, ...ALWAYS];
  return [...new Set([...names, ...secrets.map((name) => `secrets.${name}`)])].map((name) => {
    const value = examples.get(name);
    return { name, example: typeof value === 'string' ? firstCharacters(value, EXAMPLE_CHARACTERS) : value };
  });
}
