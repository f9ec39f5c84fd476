import { CLI_OPTIONS } from '#actions';
import type { Json, JsonObject } from '#contracts';

const RESTRICTIONS = [
  'denyTool',
  'denyUrl',
  'excludedTools',
  'availableTools',
  'disableMcpServer',
  'disallowTempDir',
];

/** A Copilot flag that restricts the agent is an error on another CLI, since ignoring it would grant too much. */
export function withoutCliOptions(runner: string, options: JsonObject, understood: string[] = []): string[] {
  const isSet = (value: Json | undefined): boolean =>
    value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0);
  const given = Object.keys(options).filter(
    (name) => isSet(options[name]) && !['modelId', ...CLI_OPTIONS.idle, ...understood].includes(name),
  );
  const restriction = given.find((name) => RESTRICTIONS.includes(name));
  if (restriction !== undefined) {
    throw new Error(
      `cliOptions.${restriction} is a flag of copilot, and the ${runner} runner cannot keep it; set "runner: copilot"`,
    );
  }
  return given.map(
    (name) => `cliOptions.${name} is a flag of copilot, and has no effect on the ${runner} runner`,
  );
}
