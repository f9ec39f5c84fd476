import type { z } from 'zod';
import { addFieldIssue } from '#contracts/fields';

export type Operations = Record<string, { needs?: string[]; takes?: string[] }>;

/** Exported hooks fill in every field of their form, so a blank or false field counts as absent. */
export function checkOperation(
  { operation, ...fields }: { operation: string } & Record<string, unknown>,
  operations: Operations,
  shared: string[],
  context: z.RefinementCtx,
): void {
  const { needs = [], takes = [] } = operations[operation] ?? {};
  const isGiven = (name: string): boolean => {
    const value = fields[name];
    return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
  };
  for (const name of needs) if (!isGiven(name)) addFieldIssue(context, name, `is needed for ${operation}`);
  for (const name of Object.keys(fields).filter(isGiven)) {
    if (![...needs, ...takes, ...shared].includes(name))
      addFieldIssue(context, name, `has no meaning for ${operation}`);
  }
}
