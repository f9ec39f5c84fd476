import { mapStrings } from '#contracts';
import type { Json, JsonObject } from '#contracts';

const MASK = '***';

/** The declared secrets, as this process's environment has them. */
export class Secrets {
  private readonly pattern?: RegExp;
  private readonly longest: number;

  constructor(readonly names: string[]) {
    const values = names.flatMap((name) => process.env[name] || []);
    // Output loses its last newline, and a secret read from a file often ends with one.
    const forms = values
      .flatMap((value) => [value, value.trim() || value])
      .sort((a, b) => b.length - a.length);
    const escaped = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = forms.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
    this.longest = forms[0]?.length ?? 0;
  }

  /** The `secrets` variable. */
  get values(): JsonObject {
    return Object.fromEntries(this.names.map((name) => [name, process.env[name] || undefined]));
  }

  redact<T extends Json>(value: T): T {
    const { pattern } = this;
    if (!pattern) return value;
    const mask = (text: string): string => text.replace(pattern, MASK);
    return mapStrings(value, mask, mask) as T;
  }

  /** Holds back just enough of each chunk to catch a secret that is split between two. */
  async *redactStream(chunks: AsyncIterable<string>): AsyncGenerator<string, void> {
    let held = '';
    for await (const chunk of chunks) {
      held += chunk;
      let end = Math.max(0, held.length - Math.max(0, this.longest - 1));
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
