import { mapStrings } from '#contracts';
import type { Json, JsonObject } from '#contracts';

const MASK = '***';

/** The declared secrets, as this process's environment has them. */
export class Secrets {
  private readonly pattern?: RegExp;
  private readonly forms: string[];

  /** The texts of `undeclared` are masked too, but no template can name them. */
  constructor(
    readonly names: string[],
    private readonly undeclared: string[] = [],
  ) {
    const values = [...names.flatMap((name) => process.env[name] || []), ...undeclared];
    // Output loses its last newline, and a secret read from a file often ends with one.
    const plain = values.flatMap((value) => [value, value.trim() || value]);
    // A tool's input is shown as JSON, and one of its fields may hold JSON too.
    const encoded = plain.flatMap((value) => [value, jsonEscaped(value), jsonEscaped(jsonEscaped(value))]);
    const forms = [...new Set(encoded)].sort((a, b) => b.length - a.length);
    const escaped = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = forms.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
    this.forms = forms;
  }

  with(undeclared: string[]): Secrets {
    return new Secrets(this.names, [...this.undeclared, ...undeclared]);
  }

  get values(): JsonObject {
    return Object.fromEntries(this.names.map((name) => [name, process.env[name] || undefined]));
  }

  redact<T extends Json>(value: T): T {
    const { pattern } = this;
    if (!pattern) return value;
    const mask = (text: string): string => text.replace(pattern, MASK);
    return mapStrings(value, mask, mask) as T;
  }

  /** Holds back the end of a chunk only if it could be the start of a secret that the next one completes. */
  async *redactStream(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
    let held = '';
    for await (const chunk of chunks) {
      held += chunk;
      let end = this.forms.reduce(
        (least, form) => Math.min(least, startOfPartialSecret(held, form)),
        held.length,
      );
      for (const { index, 0: match } of this.pattern ? held.matchAll(this.pattern) : []) {
        if (index < end) end = Math.max(end, index + match.length);
      }
      if (/[\ud800-\udbff]/.test(held.charAt(end - 1))) end--;
      yield this.redact(held.slice(0, end));
      held = held.slice(end);
    }
    yield this.redact(held);
  }
}

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Where the longest end of `text` that begins `secret` starts; the text's length if there is none. */
function startOfPartialSecret(text: string, secret: string): number {
  const first = secret.charAt(0);
  let start = text.indexOf(first, text.length - secret.length + 1);
  while (start >= 0 && !secret.startsWith(text.slice(start))) start = text.indexOf(first, start + 1);
  return start < 0 ? text.length : start;
}
