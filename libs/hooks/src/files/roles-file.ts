import { z } from 'zod';
import { field } from '#actions';
import { canonicalRole, DEFAULT_ROLE } from '#contracts';
import type { Config } from '#contracts';
import type { SourceFile } from './source-file.js';

const { list, name, text, word } = field;

/** The roles file of the Choragen tool. Only its system prompts are used. */
const rolesFile = z
  .looseObject({
    roles: list(
      z.looseObject({ id: word.pipe(name).transform(canonicalRole), systemPrompt: text.nullish() }),
    ).default([]),
  })
  .nullable();

/** Gives roles the system prompts of `.choragen/roles/index.yaml`, or those in force if that file is broken. */
export function withSystemPrompts(config: Config, file: SourceFile | undefined, inForce: Config): Config {
  const listed = file && !file.isBroken ? file.check(rolesFile, file.content, [])?.roles : undefined;
  const kept = Object.entries(inForce.roles).map(([id, { systemPrompt }]) => ({ id, systemPrompt }));
  const roles = new Map(
    Object.entries(config.roles).map(([id, role]) => [
      id,
      { ...role, systemPrompt: undefined as string | undefined },
    ]),
  );
  for (const { id, systemPrompt } of file?.isBroken ? kept : (listed ?? [])) {
    if (systemPrompt) roles.set(id, { ...(roles.get(id) ?? DEFAULT_ROLE), systemPrompt });
  }
  return { ...config, roles: Object.fromEntries(roles) };
}
