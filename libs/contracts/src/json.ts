import { shortened } from './text.js';

export type Json = string | number | boolean | null | Json[] | JsonObject;

/** A key whose value is `undefined` is absent once serialised. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseJsonObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Follows only own properties, so `constructor` is as absent as any other missing key. */
export function valueAt(root: Json | undefined, name: string): Json | undefined {
  let value = root;
  for (const key of name.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

export function mapStrings(
  value: Json,
  replace: (text: string) => Json,
  replaceKey: (key: string) => string = (key) => key,
): Json {
  const visit = (item: Json): Json => {
    if (typeof item === 'string') return replace(item);
    if (Array.isArray(item)) return item.map(visit);
    if (!isJsonObject(item)) return item;
    return Object.fromEntries(
      Object.entries(item).flatMap(([key, child]) =>
        child === undefined ? [] : [[replaceKey(key), visit(child)]],
      ),
    );
  };
  return visit(value);
}

/** Never descends past the limit, so it is safe on input that would overflow the stack. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit === 0 || Object.values(value).some((child) => nestsDeeperThan(child, limit - 1));
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Keys stay where hooks expect them. A value that fits is returned itself; one with too many keys becomes `{}`. */
export function trimJson(value: Json, bytes: number): Json {
  if (jsonBytes(value) <= bytes) return value;
  for (let items = 256; items >= 1; items /= 2) {
    const smaller = cut(value, items);
    if (jsonBytes(smaller) <= bytes) return smaller;
  }
  return {};
}

function cut(value: Json, items: number): Json {
  const characters = items * 256;
  if (typeof value === 'string') return shortened(value, characters);
  if (Array.isArray(value)) return value.slice(0, items).map((item) => cut(item, items));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cut(item ?? null, items)]));
}
