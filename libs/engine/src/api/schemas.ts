import { z } from 'zod';
import type { JsonObject } from '#contracts';

export const object = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject>;
export const time = z.iso.datetime();

export const version = z
  .int()
  .describe('It grows with each change. A command that gives it as `ifVersion` is refused after another.');
