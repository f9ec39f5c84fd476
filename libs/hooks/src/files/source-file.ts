import { isCollection, isMap, isScalar, isSeq, LineCounter } from 'yaml';
import type { Document, Node } from 'yaml';
import type { z } from 'zod';
import { messageOf } from '#contracts';
import type { Diagnostic, Layout } from '#contracts';
import { decode, readBytes } from './bytes.js';
import { describeIssue } from './issues.js';
import { parseYaml } from './yaml.js';

export type Path = PropertyKey[];

/** Per file. Finding a fault's line takes a search, so a file that is all faults is cut short. */
export const MAX_DIAGNOSTICS = 50;

export class SourceFile {
  readonly diagnostics: Diagnostic[] = [];
  readonly content: unknown;
  private readonly lines = new LineCounter();
  private readonly document?: Document;
  private readonly moves = new Map<string, Path>();

  constructor(
    readonly name: string,
    bytes: Uint8Array | Error,
  ) {
    this.lines.addNewLine(0);
    try {
      this.document = parseYaml(decode(bytes), this.lines, this.report.bind(this));
      this.content = this.isBroken ? undefined : this.document.toJS();
    } catch (error) {
      this.report('error', 0, messageOf(error));
    }
  }

  static of(name: string, value: unknown): SourceFile {
    return new SourceFile(name, Buffer.from(JSON.stringify(value)));
  }

  messages(severity: Diagnostic['severity']): string[] {
    return this.diagnostics.flatMap((each) => (each.severity === severity ? each.message : []));
  }

  lineOf(path: Path): number {
    return Math.max(this.lines.linePos(this.offsetOf(path, 'value')).line, 1);
  }

  layoutAt(path: Path): Layout {
    const holder = this.document?.getIn(path.slice(0, -1));
    if (!isCollection(holder) || holder.flow) return { form: 'json' };
    if (path.length === 0) return { form: 'mapping' };
    return { form: 'item', indent: this.lines.linePos(holder.range?.[0] ?? 0).col - 1 };
  }

  get isBroken(): boolean {
    return this.diagnostics.some(({ severity }) => severity === 'error');
  }

  /** Notes that the converter has moved a value, so that a fault at or under `to` is reported where it is written. */
  moved(from: Path, to: Path): void {
    this.moves.set(JSON.stringify(to), from);
  }

  error(path: Path, message: string, part: 'key' | 'value' = 'value'): void {
    this.report('error', this.offsetOf(path, part), message);
  }

  warn(path: Path, message: string, part: 'key' | 'value' = 'value'): void {
    this.report('warning', this.offsetOf(path, part), message);
  }

  check<Value>(
    schema: z.ZodType<Value>,
    value: unknown,
    path: Path,
    otherKeys: string[] = [],
  ): Value | undefined {
    const result = schema.safeParse(value, { error: (issue) => describeIssue(issue, otherKeys) });
    const issues = result.error?.issues.slice(0, MAX_DIAGNOSTICS) ?? [];
    // A misspelt key also shows as a missing one, which would say the same thing twice.
    const hasUnknownKey = issues.some(({ code }) => code === 'unrecognized_keys');
    for (const issue of issues.filter(({ message }) => !hasUnknownKey || message !== 'is missing')) {
      const at = [...path, ...issue.path];
      const field = this.asWritten(at).findLast((key) => typeof key === 'string');
      if (issue.code === 'unrecognized_keys')
        this.error([...at, ...issue.keys.slice(0, 1)], issue.message, 'key');
      else this.error(at, `${field === undefined ? 'the file' : `"${field}"`} ${issue.message}`);
    }
    return result.data;
  }

  private asWritten(path: Path): Path {
    for (let length = path.length; length > 0; length--) {
      const from = this.moves.get(JSON.stringify(path.slice(0, length)));
      if (from) return [...from, ...path.slice(length)];
    }
    return path;
  }

  private offsetOf(converted: Path, part: 'key' | 'value'): number {
    const path = this.asWritten(converted);
    let node = this.document?.contents;
    let offset = node?.range?.[0] ?? 0;
    for (const [depth, key] of path.entries()) {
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

export async function readSource(root: string, path: string): Promise<SourceFile> {
  return new SourceFile(path, await readBytes(root, path));
}
