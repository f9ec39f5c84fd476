/** Three versions of a file or of a part of it. `ours` is the target's, and `theirs` the task's. */
export type Sides<Each> = Record<'base' | 'ours' | 'theirs', Each>;

/** Takes lines with their endings. Returns nothing if the conflict needs the task's author. */
export type HunkRule = (hunk: Sides<string[]>) => string[] | undefined;

/** Longer than any heading's underline. */
export const MARKER_SIZE = 199;

const marker = (sign: string): string => `[${sign}]{${MARKER_SIZE}}[^\\n]*\\n`;
const HUNK = new RegExp(`${marker('<')}([^]*?)${marker('|')}([^]*?)${marker('=')}([^]*?)${marker('>')}`, 'g');

const RELEASE_HEADING = /^(#+ .*|=+ .*|(version |v)?)\[?v?\d+\.\d+/i;
/** In go.mod, a Gemfile, a TOML array, a TOML table and requirements.txt. */
const DEPENDENCY_LINES = [
  /^(?:require\s+)?(\S+) v\d\S*(\s+\/\/.*)?$/,
  /^gem ['"]([^'"]+)['"].*(?<!,)$/,
  /^["']([\w.-]+).*["'],(\s*#.*)?$/,
  /^([\w-]+)(?:\.workspace)?\s*=\s*(".*"|\{.*\}|true)(\s*#.*)?$/,
  /^(?!end$)([a-z\d][\w.-]*)(\[.*\])?\s*([<>~!=]=|[<>@;#]|$)(?!.*\\$)/i,
];

/** `marked` is in git's diff3 style. */
export function resolveHunks(marked: string, rule: HunkRule): string | undefined {
  const unresolved: string[] = [];
  const text = marked.replace(HUNK, (hunk: string, ours: string, base: string, theirs: string) => {
    const lines = rule({ base: linesOf(base), ours: linesOf(ours), theirs: linesOf(theirs) });
    if (!lines) unresolved.push(hunk);
    return lines?.join('') ?? '';
  });
  return unresolved.length > 0 ? undefined : text;
}

/** What both sides begin with, such as a heading, is kept once. */
export const keepBoth: HunkRule = ({ ours, theirs }) => [...ours, ...theirs.slice(sharedStart(ours, theirs))];

/** An entry is never moved into a release, nor two releases made of one. */
export const mergeChangelog: HunkRule = ({ base, ours, theirs }) => {
  const start = sharedStart(ours, theirs);
  const hasRelease = [ours, theirs].some((side) =>
    side.slice(start).some((line) => RELEASE_HEADING.test(line)),
  );
  if (hasRelease || !base.every(isBlank)) return undefined;
  const isSpaced = start < theirs.length && [ours, theirs].every((side) => isBlank(side.at(-1) ?? '.'));
  const isList = /^\s*[-*+] /.test(theirs[start] ?? '');
  return [...(isSpaced && isList ? ours.slice(0, -1) : ours), ...theirs.slice(start)];
};

/** Merges by name where the two sides differ only in lines that are one dependency each. */
export const mergeDependencies: HunkRule = (hunk) =>
  mergeLists(hunk) ??
  mergeLists({ base: oneByOne(hunk.base), ours: oneByOne(hunk.ours), theirs: oneByOne(hunk.theirs) });

function mergeLists(hunk: Sides<string[]>): string[] | undefined {
  const [base, ours, theirs] = [parted(hunk.base), parted(hunk.ours), parted(hunk.theirs)];
  const namesAt = (index: number): string[] => [
    ...new Set([ours, theirs].flatMap(({ lists }) => [...(lists[index]?.keys() ?? [])])),
  ];
  const all = ours.lists.flatMap((_, index) => namesAt(index));
  const isAmbiguous = new Set(all).size < all.length || [base, ours, theirs].some((side) => side.hasRepeats);
  if (isAmbiguous || ours.frame.join('') !== theirs.frame.join('')) return undefined;

  const before = new Map(base.lists.flatMap((list) => [...list]));
  const merged: (string | undefined)[] = [];
  for (const [index, own] of ours.lists.entries()) {
    const [other, names] = [theirs.lists[index] ?? own, namesAt(index)];
    if ([own, other].every((list) => isSorted([...list.keys()]))) names.sort();
    for (const name of names) {
      const line = changedSide({ base: before.get(name), ours: own.get(name), theirs: other.get(name) });
      if (!line) return undefined;
      merged.push(line.value);
    }
    merged.push(ours.frame[index]);
  }
  return merged.filter((line) => line !== undefined);
}

/** `frame` has the lines that are no dependency, and `lists` the dependencies before, between and after those. */
function parted(lines: string[]): { frame: string[]; lists: Map<string, string>[]; hasRepeats: boolean } {
  const [frame, lists, names] = [[] as string[], [new Map<string, string>()], new Set<string>()];
  for (const line of lines) {
    const name = dependencyIn(line);
    if (name === undefined) {
      frame.push(line);
      lists.push(new Map());
    } else {
      names.add(name);
      lists.at(-1)?.set(name, line);
    }
  }
  return { frame, lists, hasRepeats: names.size + frame.length < lines.length };
}

/** In go.mod, one side may have a `require` block where the other has single lines. */
function oneByOne(lines: string[]): string[] {
  const text = lines.join('');
  if (!/^require /m.test(text)) return lines;
  const single = text.replace(/^require \(\r?\n([^]*?)^\)\r?\n/gm, (_, block: string) =>
    block.replace(/^\t/gm, 'require '),
  );
  return linesOf(single).filter((line) => !isBlank(line));
}

/** Nothing if both sides have changed the value, each in its own way. */
export function changedSide<Value>({ base, ours, theirs }: Sides<Value>): { value: Value } | undefined {
  const [was, own, other] = [base, ours, theirs].map((value) => JSON.stringify(value));
  if (own === other || other === was) return { value: ours };
  return own === was ? { value: theirs } : undefined;
}

export function isSorted(names: string[]): boolean {
  return names.join() === names.toSorted().join();
}

/** A dependency's name, with the form of its line, since pyproject.toml may list it and also give its source. */
function dependencyIn(line: string): string | undefined {
  const [name] = DEPENDENCY_LINES.flatMap((form, index) => {
    const found = form.exec(line.trim())?.[1];
    return found === undefined ? [] : `${index} ${found.toLowerCase().replaceAll('_', '-')}`;
  });
  return name;
}

function sharedStart(one: string[], other: string[]): number {
  const differing = one.findIndex((line, index) => line !== other[index]);
  return differing < 0 ? one.length : differing;
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n/g) ?? [];
}

function isBlank(line: string): boolean {
  return line.trim() === '';
}
