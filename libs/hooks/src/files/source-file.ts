import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, Node, YAMLError } from 'yaml';
import type { z } from 'zod';
import { hasCode, LIMITS, messageOf, MIB } from '#contracts';
import type { Diagnostic } from '#contracts';
import { describeIssue } from './issues.js';

export type Path = PropertyKey[];

/** For one file. Finding a fault's line takes a search, so a file that is all faults is cut short. */
export const MOST_DIAGNOSTICS = 50;
const EXPANDED_BYTES = 8 * LIMITS.definitionFileBytes;

/** A YAML or JSON file that can say on which line any of its values stands. */
export class SourceFile {
  readonly diagnostics: Diagnostic[] = [];
  /** `undefined` when the file could not be read as YAML. */
  readonly content: unknown;
  private readonly lines = new LineCounter();
  private document?: Document;

  constructor(
    readonly name: string,
    bytes: Uint8Array | Error,
  ) {
    this.lines.addNewLine(0);
    try {
      this.content = this.parse(decode(bytes));
    } catch (error) {
      this.report('error', 0, messageOf(error));
    }
  }

  /** For a definition that came in a request. */
  static of(name: string, value: unknown): SourceFile {
    return new SourceFile(name, Buffer.from(JSON.stringify(value)));
  }

  /** Without their places, which mean nothing to the sender of a request. */
  messages(severity: Diagnostic['severity']): string[] {
    return this.diagnostics.flatMap((each) => (each.severity === severity ? each.message : []));
  }

  lineOf(path: Path): number {
    return Math.max(this.lines.linePos(this.offsetOf(path, 'value')).line, 1);
  }

  get isBroken(): boolean {
    return this.diagnostics.some(({ severity }) => severity === 'error');
  }

  error(path: Path, message: string, part: 'key' | 'value' = 'value'): void {
    this.report('error', this.offsetOf(path, part), message);
  }

  warn(path: Path, message: string, part: 'key' | 'value' = 'value'): void {
    this.report('warning', this.offsetOf(path, part), message);
  }

  /** Checks the value that stands at `path`, and reports each fault at its own line. */
  check<Value>(
    schema: z.ZodType<Value>,
    value: unknown,
    path: Path,
    otherKeys: string[] = [],
  ): Value | undefined {
    const result = schema.safeParse(value, { error: (issue) => describeIssue(issue, otherKeys) });
    const issues = result.error?.issues.slice(0, MOST_DIAGNOSTICS) ?? [];
    // A misspelt key also shows as a missing one, which would say the same thing twice.
    const hasUnknownKey = issues.some(({ code }) => code === 'unrecognized_keys');
    for (const issue of issues.filter(({ message }) => !hasUnknownKey || message !== 'is missing')) {
      const at = [...path, ...issue.path];
      const field = at.findLast((key) => typeof key === 'string');
      if (issue.code === 'unrecognized_keys')
        this.error([...at, ...issue.keys.slice(0, 1)], issue.message, 'key');
      else this.error(at, `${field === undefined ? 'the file' : `"${field}"`} ${issue.message}`);
    }
    return result.data;
  }

  private parse(text: string): unknown {
    const lineCounter = this.lines;
    lineCounter.lineStarts = [];
    const document = parseDocument(text, {
      lineCounter,
      merge: true,
      // The parser's own check compares every pair of keys, which takes a minute on a large mapping.
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    });
    this.document = document;
    // The errors after the first mostly follow from it.
    const [error] = document.errors;
    if (error) {
      this.report(
        'error',
        error.pos[0],
        explain(error, text.split('\n')[lineCounter.linePos(error.pos[0]).line - 1]),
      );
      return undefined;
    }
    visit(document, {
      Map: (_, { items }) => {
        const seen = new Set<string>();
        for (const key of items.map((item) => item.key).filter(isScalar)) {
          if (seen.has(String(key.source))) this.report('error', key.range?.[0] ?? 0, GIVEN_TWICE);
          if (key.source !== '<<') seen.add(String(key.source));
        }
      },
      Pair: (_, { key }) => {
        if (isMap(key))
          this.report('error', (key.range?.[0] ?? 1) - 1, `a value that starts with "{{" ${NEEDS_QUOTES}`);
      },
      Scalar: (_, node) => {
        // `001` and `1.10` are ids and versions, which a number would not keep.
        if (typeof node.value === 'number' && node.source !== JSON.stringify(node.value))
          node.value = node.source;
      },
    });
    if (this.isBroken) return undefined;

    const content: unknown = document.toJS({ maxAliasCount: LIMITS.hooks });
    refuseOversized(content);
    return content;
  }

  /** The nearest node that exists: a missing key is reported at the mapping that lacks it. */
  private offsetOf(path: Path, part: 'key' | 'value'): number {
    let node = this.document?.contents;
    let offset = node?.range?.[0] ?? 0;
    for (const [depth, key] of path.entries()) {
      if (isAlias(node) && this.document) node = node.resolve(this.document);
      if (isMap(node) && typeof key === 'string') {
        const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
        if (!pair) continue;
        node = (part === 'key' && depth === path.length - 1 ? pair.key : pair.value) as Node | null;
      } else if (isSeq(node) && typeof key === 'number') {
        node = node.items[key] as Node | undefined;
      }
      offset = node?.range?.[0] ?? offset;
    }
    return offset;
  }

  private report(severity: Diagnostic['severity'], offset: number, message: string): void {
    const { line, col } = this.lines.linePos(offset);
    this.diagnostics.push({
      severity,
      file: this.name,
      line: Math.max(line, 1),
      column: Math.max(col, 1),
      message,
    });
  }
}

const TOO_DEEP = `it nests deeper than the limit of ${LIMITS.eventDepth}`;
const GIVEN_TWICE = 'this key is given twice; keep one, or start a new item with "- "';
const NEEDS_QUOTES = 'needs quotes around it, or YAML reads it as a mapping';

/** Reads one byte past the limit, which is enough to refuse a file of any size. */
export function readBytes(root: string, path: string): Promise<Uint8Array | Error> {
  return buffer(createReadStream(resolve(root, path), { end: LIMITS.definitionFileBytes })).catch(
    (error: unknown) =>
      new Error(hasCode(error, 'ENOENT') ? 'there is no such file' : `cannot read it: ${messageOf(error)}`),
  );
}

export async function readSource(root: string, path: string): Promise<SourceFile> {
  return new SourceFile(path, await readBytes(root, path));
}

export function decode(bytes: Uint8Array | Error): string {
  if (bytes instanceof Error) throw bytes;
  if (bytes.length > LIMITS.definitionFileBytes) {
    throw new Error(`the file is over the limit of ${LIMITS.definitionFileBytes / MIB} MiB; split it up`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('the file is not UTF-8 text; save it as UTF-8');
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

/** Aliases let a small file stand for a vast or circular value, so this stops as soon as a limit is passed. */
function refuseOversized(content: unknown): void {
  let size = 0;
  const measure = (value: unknown, depth: number): void => {
    size += typeof value === 'string' ? value.length + 2 : 4;
    if (size > EXPANDED_BYTES)
      throw new Error(`its aliases expand past the limit of ${EXPANDED_BYTES / MIB} MiB`);
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.eventDepth) throw new Error(TOO_DEEP);
    for (const item of Array.isArray(value) ? value : Object.entries(value).flat()) measure(item, depth + 1);
  };
  measure(content, 1);
}

function explain({ code, message }: YAMLError, line = ''): string {
  if (code === 'TAB_AS_INDENT') return 'a tab cannot indent YAML; use spaces';
  if (code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  if (code === 'MULTIPLE_DOCS') return 'a file holds one YAML document; remove this "---"';
  if (/^\s*```/.test(line)) return 'a Markdown code fence is not YAML; remove this line and the closing one';
  if (/^\s*\/\//.test(line)) return 'a comment starts with "#", not "//"';
  if (line.includes('\u00a0')) return 'this line has a no-break space; type a plain space in its place';
  if (/[:-] +\{\{/.test(line)) return `a value that starts with "{{" ${NEEDS_QUOTES}`;
  if (/: +\*/.test(line))
    return 'a value that starts with "*" needs quotes around it, or YAML reads it as an alias';
  const cause = message.charAt(0).toLowerCase() + message.slice(1);
  return `invalid YAML: ${cause}; check the indentation here, and put quotes around a value that holds ": "`;
}
