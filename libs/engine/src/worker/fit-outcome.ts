import { firstCharacters, isJsonObject, jsonBytes } from '#contracts';
import type { Json, JsonObject, Outcome } from '#contracts';

export function fitOutcome(outcome: Outcome, bytes: number): Outcome {
  let fitted = outcome;
  while (jsonBytes(fitted) > bytes) {
    const { output = {}, error = '' } = fitted;
    const { truncated: _, ...fields } = output;
    if (jsonBytes(fields) <= jsonBytes(error) && error === '') break;
    fitted =
      jsonBytes(error) >= jsonBytes(fields)
        ? { ...fitted, error: halve(error) as string }
        : { ...fitted, output: { ...(halve(fields) as JsonObject), truncated: true } };
  }
  return fitted;
}

function halve(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') return firstCharacters(value, value.length / 2);
  if (Array.isArray(value)) return value.slice(0, value.length / 2);
  if (!isJsonObject(value)) return undefined;
  const fields = Object.entries(value).sort(([, a], [, b]) => jsonBytes(a ?? null) - jsonBytes(b ?? null));
  const [key = '', largest] = fields.at(-1) ?? [];
  const half = halve(largest);
  // With many small fields, halving one at a time would take as many rounds as there are fields.
  const helps = half !== undefined && jsonBytes(largest ?? null) - jsonBytes(half) > jsonBytes(value) / 16;
  return helps ? { ...value, [key]: half } : Object.fromEntries(fields.slice(0, fields.length / 2));
}
