import { isJsonObject, parseJsonObject } from '#contracts';
import type { Json } from '#contracts';
import { changedSide, isSorted } from './merge-lines.js';
import type { Sides } from './merge-lines.js';

/** Merges a manifest key by key, and writes it as its package manager would: with its own indent and line endings. Each character of a side is one byte. */
export function mergeJson(bytes: Sides<string>): string | undefined {
  const texts = { base: decode(bytes.base), ours: decode(bytes.ours), theirs: decode(bytes.theirs) };
  const [base, ours, theirs] = [texts.base, texts.ours, texts.theirs].map((text) =>
    parseJsonObject(text.replace(/^\uFEFF/, '')),
  );
  const merged = base && ours && theirs && mergeValues({ base, ours, theirs });
  if (!merged) return undefined;
  const [, start = '', newline = '\n', indent = '  '] =
    /^(\uFEFF?)\s*\{(\r?\n)([ \t]+)/.exec(texts.ours) ?? [];
  const json = JSON.stringify(merged.value, undefined, indent).replaceAll('\n', newline);
  return Buffer.from(`${start}${json}${texts.ours.endsWith('\n') ? newline : ''}`).toString('latin1');
}

function decode(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

function mergeValues(sides: Sides<Json | undefined>): { value: Json | undefined } | undefined {
  const { base = {}, ours, theirs } = sides;
  const plain = changedSide(sides);
  if (plain || !isJsonObject(base) || !isJsonObject(ours) || !isJsonObject(theirs)) return plain;
  const keys = Object.keys({ ...ours, ...theirs });
  if ([ours, theirs].every((side) => isSorted(Object.keys(side)))) keys.sort();
  const entries: [string, Json | undefined][] = [];
  for (const key of keys) {
    const merged = mergeValues({ base: base[key], ours: ours[key], theirs: theirs[key] });
    if (!merged) return undefined;
    entries.push([key, merged.value]);
  }
  return { value: Object.fromEntries(entries) };
}
