import { isAlias, isCollection, isMap, isNode, isPair, isScalar, parseDocument, visit } from 'yaml';
import type { Document, LineCounter, Scalar, YAMLError } from 'yaml';
import { LIMITS, MIB } from '#contracts';
import type { Diagnostic } from '#contracts';

type Report = (severity: Diagnostic['severity'], offset: number, message: string) => void;

const EXPANDED_BYTES = 8 * LIMITS.definitionFileBytes;
const TOO_DEEP = `it nests deeper than the limit of ${LIMITS.eventDepth}`;
const GIVEN_TWICE = 'this key is given twice; keep one, or start a new item with "- "';
const BRACES = 'a value that starts with "{{" needs quotes around it, or YAML reads it as a mapping';
const STAR = 'a value that starts with "*" needs quotes around it, or YAML reads it as an alias';
const COLON = 'a value that holds a colon needs quotes around it, or YAML reads it as another key';
const NO_BREAK = 'this line has a no-break space; type a plain space in its place';
const JSON_START = /^\s*(\[\s*)?\{\s*"/;

const LIKELY_CAUSES: [line: RegExp, cause: string][] = [
  [/^\s*```/, 'a Markdown code fence is not YAML; remove this line and the closing one'],
  [/^\s*\/\//, 'a comment starts with "#", not "//"'],
  [/\u00a0/, NO_BREAK],
  [/[:-] +\{\{/, BRACES],
  [/: +\*/, STAR],
];

/** Expands every alias, and throws if the document is then past a limit. */
export function parseYaml(text: string, lines: LineCounter, report: Report): Document {
  lines.lineStarts = [];
  const document = parseDocument(text, {
    lineCounter: lines,
    merge: true,
    // The parser's own check compares every pair of keys, which takes a minute on a large mapping.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  // Later errors mostly follow from the first.
  const [error] = document.errors;
  if (error) {
    const conflict = text.search(/^<{7} /m);
    if (conflict >= 0)
      report('error', conflict, 'this is an unfinished merge; keep one side, and remove the markers');
    else report('error', ...explain(error, text, lines));
    return document;
  }

  visit(document, {
    Map: (_, { items }) => {
      const seen = new Set<string>();
      for (const { source = '', range } of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(source)) report('error', range?.[0] ?? 0, GIVEN_TWICE);
        if (source.startsWith('\u00a0')) report('error', range?.[0] ?? 0, NO_BREAK);
        if (source !== '<<') seen.add(source);
      }
    },
    Pair: (_, { key }) => {
      if (isMap(key)) report('error', (key.range?.[0] ?? 1) - 1, BRACES);
    },
    Scalar: (_, node) => {
      if (node.type === 'PLAIN') readAsWritten(node, report);
    },
  });
  expandAliases(document, report);
  return document;
}

function readAsWritten(node: Scalar, report: Report): void {
  const { value, source = '', tag, range } = node;
  // `001` and `1.10` are ids and versions, which a number would not keep.
  if (typeof value === 'number' && source !== JSON.stringify(value)) node.value = source;
  // To YAML the "!" of `! grep x` and of `!main` is a tag, and dropping it would turn a guard into its opposite.
  if (tag?.startsWith('!')) node.value = `${tag} ${source}`.trim();
  if (/^[“„‘].*[”“’]$/s.test(source))
    report(
      'warning',
      range?.[0] ?? 0,
      "these curly quotes are part of the value; type straight ones (') to quote it",
    );
}

interface Extent {
  node: unknown;
  bytes: number;
  height: number;
}

/**
 * A small file can stand for a vast or circular value, so this measures as it goes and never walks a node twice. The
 * parser's own expansion takes time with the square of the aliases.
 */
function expandAliases(document: Document, report: Report): void {
  const anchors = new Map<string, Extent>();
  const expand = (node: unknown): Extent => {
    if (isAlias(node)) {
      if (!anchors.has(node.source))
        report('error', node.range?.[0] ?? 0, `no anchor "&${node.source}" comes before this; ${STAR}`);
      return anchors.get(node.source) ?? { node, bytes: 0, height: 0 };
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    // An alias inside its own anchor would expand without end.
    if (anchor !== undefined) anchors.set(anchor, { node, bytes: 0, height: Infinity });
    const extent = {
      node,
      bytes: isScalar(node) && typeof node.value === 'string' ? node.value.length + 2 : 4,
      height: 0,
    };
    const take = (child: unknown): unknown => {
      const inner = expand(child);
      extent.bytes += inner.bytes;
      extent.height = Math.max(extent.height, inner.height + 1);
      return inner.node;
    };
    if (isCollection(node)) {
      node.items = node.items.map((item) =>
        isPair(item) ? Object.assign(item, { key: take(item.key), value: take(item.value) }) : take(item),
      );
    }
    if (extent.height > LIMITS.eventDepth) throw new Error(TOO_DEEP);
    if (extent.bytes > EXPANDED_BYTES)
      throw new Error(`its aliases expand past the limit of ${EXPANDED_BYTES / MIB} MiB`);
    if (anchor !== undefined) anchors.set(anchor, extent);
    return extent;
  };
  expand(document.contents);
}

function explain(error: YAMLError, text: string, lines: LineCounter): [offset: number, message: string] {
  const [offset] = error.pos;
  const end = text.trimEnd().length;
  if (offset >= end && JSON_START.test(text))
    return [end, 'the JSON ends before its brackets are closed; the file may be cut off'];

  const { line: number, col } = lines.linePos(offset);
  const line = text.split('\n')[number - 1] ?? '';
  const isKeyInValue = error.code === 'BLOCK_AS_IMPLICIT_KEY' || error.code === 'BLOCK_IN_FLOW';
  const beforeColon = isKeyInValue && /^[^{['"].*?(?=:(\s|$))/.exec(line.slice(col - 1));
  return beforeColon ? [offset + beforeColon[0].length, COLON] : [offset, causeOf(error, text, line)];
}

function causeOf({ code, message }: YAMLError, text: string, line: string): string {
  if (code === 'TAB_AS_INDENT') return 'a tab cannot indent YAML; use spaces';
  if (code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  if (code === 'MULTIPLE_DOCS') return 'a file holds one YAML document; remove this "---"';
  if (code === 'BAD_DQ_ESCAPE')
    return 'in double quotes a backslash starts an escape; write "/" in a path, or use single quotes';
  const likely = LIKELY_CAUSES.find(([look]) => look.test(line))?.[1];
  if (likely !== undefined) return likely;
  if (JSON_START.test(text))
    return 'invalid JSON; check the commas, quotes and brackets here and just before';
  const cause = message.charAt(0).toLowerCase() + message.slice(1);
  return `invalid YAML: ${cause}; check the indentation here, and put quotes around a value that holds ": "`;
}
