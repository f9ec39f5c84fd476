import { isJsonObject, valueAt } from '#contracts';
import type { Json } from '#contracts';

/** A CLI's output is read leniently: what is absent, or of another type than expected, is nothing. */

export function textAt(event: Json | undefined, path: string): string | undefined {
  const value = valueAt(event, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(event: Json | undefined, path: string): number | undefined {
  const value = valueAt(event, path);
  return typeof value === 'number' ? value : undefined;
}

export function listAt(event: Json | undefined, path: string): Json[] {
  const value = valueAt(event, path);
  return Array.isArray(value) ? value : [];
}

export function contentOf(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(contentOf).join('\n');
  if (isJsonObject(value)) return contentOf(value.text ?? value.content ?? value.message ?? '');
  return value === undefined || value === null ? '' : String(value);
}

export function callText(name: string | undefined, input: Json | undefined): string {
  return `${name} ${typeof input === 'string' ? input : JSON.stringify(input ?? {})}`;
}

export function sumAt(values: Json[], ...paths: string[]): number {
  return values
    .flatMap((value) => paths.map((path) => numberAt(value, path) ?? 0))
    .reduce((a, b) => a + b, 0);
}

export function valuesAt(event: Json | undefined, path: string): Json[] {
  const value = valueAt(event, path);
  return isJsonObject(value) ? (Object.values(value) as Json[]) : [];
}
