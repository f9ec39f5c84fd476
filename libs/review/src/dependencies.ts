import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { isJsonObject, shortened } from '#contracts';
import type { Finding } from '#contracts/findings';
import { isGenerated, lineOf } from './file-change.js';
import type { FileChange } from './file-change.js';

type Reader = (text: string) => string[];

const DETAIL_CHARACTERS = 200;
const DEPENDENCY_TABLE = /dependencies$|^(dependency-groups|require(-dev)?)$/i;

const captures =
  (pattern: RegExp): Reader =>
  (text) =>
    Array.from(text.matchAll(pattern), ([, name = '']) => name);

const MANIFESTS: [file: RegExp, read: Reader][] = [
  [/(^|\/)(package|composer)\.json$/, (text) => namesIn(parseJson(text))],
  [/(^|\/)(Cargo|pyproject)\.toml$/, (text) => namesIn(tomlOf(text))],
  [/(^|\/)requirements[^/]*\.(txt|in)$/, captures(/^\s*([a-z\d][\w.-]*)/gim)],
  [/(^|\/)go\.mod$/, captures(/^(?:require)?\s+(\S+) v\S+$/gm)],
  [/(^|\/)pom\.xml$/, captures(/<dependency>[^]*?<artifactId>\s*([^<\s]+)/g)],
  [/\.gradle(\.kts)?$|\.versions\.toml$/, captures(/["']([\w-]+\.[\w.-]+:[\w.-]+)[:"']/g)],
  [/(^|\/)deno\.jsonc?$/, captures(/"(?:jsr|npm):(@?[^"@]+)/g)],
  [/\.(csproj|props)$/, captures(/<PackageReference\s[^>]*?Include="([^"]+)"/g)],
  [/(^|\/)mix\.exs$/, captures(/\{:(\w+), *(?:"|git|path:)/g)],
  [/(^|\/)Package\.swift$/, captures(/\.package\([^)]*?url: *"([^"]+)"/g)],
  [/(^|\/)Gemfile$|\.gemspec$/, captures(/(?:^\s*gem|_dependency)[ (]+["']([^"']+)/gm)],
];

export function isManifest(path: string): boolean {
  return readerOf(path) !== undefined;
}

export function addedDependencies({ path: file, before, after }: FileChange): Finding[] {
  const read = readerOf(file);
  const old = new Set(read?.(before));
  const added = [...new Set(read?.(after))].filter((name) => !old.has(name));
  const [first] = added;
  if (first === undefined) return [];
  const oldLines = new Set(before.split('\n'));
  const newLines = after.replace(/.+/g, (line) => (oldLines.has(line) ? '' : line));
  const detail = shortened(added.join(', '), DETAIL_CHARACTERS);
  return [{ kind: 'added-dependency', file, line: lineOf(newLines, first), detail }];
}

function readerOf(path: string): Reader | undefined {
  return isGenerated(path) ? undefined : MANIFESTS.find(([file]) => file.test(path))?.[1];
}

/** A table of dependencies maps names to versions, or is made of lists of requirements such as `click>=8`. */
function namesIn(value: unknown, isTable = false): string[] {
  if (Array.isArray(value))
    return value.flatMap((item) =>
      isTable && typeof item === 'string' ? (/^[\w@/.-]+/.exec(item) ?? []) : [],
    );
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    isTable && !Array.isArray(inner) ? key : namesIn(inner, isTable || DEPENDENCY_TABLE.test(key)),
  );
}

/** A manifest that does not parse is for `verify` to refuse. */
function tomlOf(text: string): unknown {
  try {
    return parseToml(text);
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}
