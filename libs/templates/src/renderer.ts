import { escapePath } from 'tinyglobby';
import { mapStrings } from '#contracts';
import type { Json, JsonObject } from '#contracts';
import { bindValues, MARK } from './shell.js';
import type { ShellCommand, ShellValue } from './shell.js';
import { parseTemplate, TemplateError } from './template.js';
import type { Placeholder } from './template.js';
import { describeUnknown, findUnknown } from './variables.js';

type Write = (value: Json | undefined, name: string, isJson?: boolean) => string;

export const HOST_RULE =
  'only a declared secret may stand in the host of a URL; write the host out, or use {{secrets.NAME}}';

export class Renderer {
  constructor(private readonly variables: JsonObject) {}

  /** Prose: a variable with no value is empty. */
  text(template: string): string {
    return this.fill(template, asText);
  }

  texts(templates: Record<string, string>): Record<string, string> {
    return Object.fromEntries(Object.entries(templates).map(([key, template]) => [key, this.text(template)]));
  }

  /** A path or a name: every variable needs a value. */
  exact(template: string): string {
    return this.fill(template, asExactText);
  }

  /** A path in which only the template's own characters can be wildcards. */
  glob(template: string): string {
    return this.fill(template, (value, name) => escapePath(asExactText(value, name)));
  }

  /** A payload: a string that is one placeholder keeps its value's type. */
  data(template: JsonObject): JsonObject {
    return mapStrings(template, (source) => {
      let only: Json | undefined;
      const text = this.fill(source, (value) => asText((only = value)));
      return only !== undefined && parseTemplate(source).isOnePlaceholder ? only : text;
    }) as JsonObject;
  }

  /** A URL. Only a secret may stand in its host; any other value is one escaped part of its path or query. */
  url(template: string): string {
    const values: string[] = [];
    const marked = this.fill(template, (value, name) => {
      if (name.startsWith('secrets.')) return asText(value).trim();
      values.push(asExactText(value, name));
      return MARK;
    });
    if (values.length > 0 && !/^https?:\/\/[^/\\?#\0]+[/?#]/i.test(marked))
      throw new TemplateError(HOST_RULE);
    const url = marked.replaceAll(MARK, () => escapeInUrl(values.shift() ?? ''));
    if (/\/\.\.?(\/|$)/.test(url.replace(/[?#].*/s, '')))
      throw new TemplateError('a URL cannot have "." or ".." in its path');
    return url;
  }

  form(template: string): string {
    return this.fill(template, (value) => escapeInUrl(asText(value)));
  }

  /** JSON text. A value is part of the string that it stands in, or else one whole JSON value. */
  json(template: string): string {
    const values: { text: string; whole: string }[] = [];
    const marked = this.fill(template, (value, _name, isJson) => {
      values.push({ text: asText(value), whole: isJson ? asText(value) : JSON.stringify(value ?? null) });
      return MARK;
    });
    const next = (): (typeof values)[number] => values.shift() as (typeof values)[number];
    return marked.replace(/"(?:[^"\\]|\\.)*"|\0/gs, (piece) =>
      piece === MARK ? next().whole : piece.replaceAll(MARK, () => JSON.stringify(next().text).slice(1, -1)),
    );
  }

  /** A shell script whose values travel in the environment. Single braces are the shell's own. */
  command(template: string): ShellCommand {
    const values: ShellValue[] = [];
    const script = parseTemplate(template).expand(this.variables, (value, placeholder) => {
      const { name, single } = placeholder;
      if (single) return `{${name}}`;
      this.refuseUnknown(value, placeholder);
      const given = required(value, name);
      values.push({ name, words: Array.isArray(given) ? given.map(asText) : [asText(given)] });
      return MARK;
    });
    return bindValues(script, values);
  }

  private fill(template: string, write: Write): string {
    if (!template.includes('{')) return template;
    return parseTemplate(template).expand(this.variables, (value, placeholder) => {
      const { name, single } = placeholder;
      if (single && value === undefined && findUnknown(name, this.variables)) return `{${name}}`;
      this.refuseUnknown(value, placeholder);
      return write(value, name, placeholder.isJson);
    });
  }

  private refuseUnknown(value: Json | undefined, { name, scoped }: Placeholder): void {
    if (value !== undefined || scoped) return;
    const unknown = findUnknown(name, this.variables);
    if (unknown) throw new TemplateError(describeUnknown(unknown));
    if (name.startsWith('secrets.'))
      throw new TemplateError(`"${name}" is not set in the worker's environment`);
  }
}

function asText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return value.map(asText).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function escapeInUrl(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

/** An empty value would turn `docs/{{name}}` into the folder itself. */
function asExactText(value: Json | undefined, name: string): string {
  return asText(required(value === '' ? undefined : value, name));
}

function required(value: Json | undefined, name: string): NonNullable<Json> {
  if (value !== undefined && value !== null) return value;
  throw new TemplateError(
    `"${name}" has no value for this event; add a "when" to the hook, or use {{#if ${name}}}`,
  );
}
