import { isMap, isNode, isSeq, parseDocument, visit } from 'yaml';
import type { Document, Node } from 'yaml';

const OPTIONS = { merge: true };

/** A hook's own text in its file. It is edited as it was written, so its comments and anchors stay. */
export class LinesInFile {
  /** Without the indentation that the file gives it. */
  readonly text: string;
  readonly first: number;
  readonly last: number;
  private readonly anchors = new Map<string, Node>();
  private readonly indent: string;

  private constructor(
    private readonly file: string,
    private readonly document: Document,
    private readonly start: number,
    private readonly end: number,
  ) {
    const before = file.slice(0, start).split('\n');
    const own = file.slice(start, end).split('\n');
    const indents = own.slice(1).flatMap((line) => (/^ *[^\s#]/.test(line) ? line.search(/\S/) : []));
    this.indent = ' '.repeat(Math.min(before.at(-1)?.length ?? 0, ...indents));
    this.text = `${own.map((line, index) => (index > 0 && line.startsWith(this.indent) ? line.slice(this.indent.length) : line)).join('\n')}\n`;
    [this.first, this.last] = [before.length, before.length + own.length - 1];
    visit(document, {
      Value: (_, node) => {
        if (node.anchor !== undefined && (node.range?.[0] ?? 0) < start) this.anchors.set(node.anchor, node);
      },
    });
  }

  /** `index` counts the file's hooks, and not its empty entries. */
  static find(source: string, index: number): LinesInFile | undefined {
    const file = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    const document = parseDocument(file, OPTIONS);
    const list = document.get('hooks', true) ?? document.contents;
    const entries = isSeq(list)
      ? list.items.filter((item) => isNode(item) && item.toJS(document) !== null)
      : [list];
    const entry = entries[index];
    if (document.errors.length > 0 || !isMap(entry) || !entry.range) return undefined;
    const [start, end] = entry.range;
    return new LinesInFile(file, document, start, start + file.slice(start, end).trimEnd().length);
  }

  /** An edit as it can be checked alone: each alias of an anchor elsewhere in the file gives way to its value. */
  standalone(edit: string): string {
    const own = new Set<string | undefined>();
    let [text, end] = ['', 0];
    visit(parseDocument(edit, OPTIONS), {
      Value: (_, { anchor }) => void own.add(anchor),
      Alias: (_, { source, range }) => {
        const node = this.anchors.get(source);
        if (!node || !range || own.has(source)) return;
        text += edit.slice(end, range[0]) + JSON.stringify(node.toJS(this.document));
        end = range[1];
      },
    });
    return text + edit.slice(end);
  }

  /** What takes the place of the lines from `first` to `last`. Throws if the file would not be valid with it. */
  replacement(edit: string, id?: string): string {
    const { file, start, end } = this;
    const text = (id === undefined ? edit : withId(edit, id))
      .trimEnd()
      .replace(/\n(?=.)/g, `\n${this.indent}`);
    const [before, after] = [file.slice(0, start), file.slice(end)];
    const document = parseDocument(before + text + after, OPTIONS);
    if (document.errors.length > 0)
      throw new Error('this would not fit into its file; write it in the form that it has there');
    // This throws for an alias whose anchor the edit has removed.
    document.toJS();
    return `${before.slice(before.lastIndexOf('\n') + 1)}${text}${after.split('\n', 1).join()}\n`;
  }
}

function withId(text: string, id: string): string {
  const { contents } = parseDocument(text);
  const [pair] = isMap(contents) ? contents.items : [];
  const at = (isNode(pair?.key) && pair.key.range[0]) || 0;
  const entry = isMap(contents) && contents.flow ? `"id": "${id}", ` : `id: ${id}\n`;
  return text.slice(0, at) + entry + text.slice(at);
}
