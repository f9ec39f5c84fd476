import type { z } from 'zod';
import { HooklineError, messageOf } from '#contracts';

/** `where` names the file, or its line. */
export function parseJson(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HooklineError('invalid-request', `${where} is not valid JSON: ${messageOf(error)}`);
  }
}

export function checked<Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value {
  const result = schema.safeParse(value, {
    error: ({ input }) => ((input ?? undefined) === undefined ? 'a value is missing' : undefined),
  });
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues as [z.core.$ZodIssue];
  throw new HooklineError(
    'invalid-request',
    `cannot import ${where}: at ${path.join('.') || 'its top'}, ${message}`,
  );
}
