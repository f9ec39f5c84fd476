import { resolve, sep } from 'node:path';
import type { JsonObject } from '#contracts';
import { plainCommands } from './adapter.js';
import type { LaunchOptions } from './adapter.js';
import { listAt, textAt } from './events.js';

const READING = ['read', 'search', 'think'];
const EDITING = ['edit', 'delete', 'move'];

/** Words and quoted text, with nothing that the shell would expand, redirect or run as a further command. */
const ONE_COMMAND = /^(?:[^;&|<>()#`$\\'"\r\n]|'[^']*'|"[^"`$\\]*")*$/;

export function isAllowed(
  call: JsonObject,
  announced: JsonObject | undefined,
  options: LaunchOptions,
  cwd: string,
): boolean {
  const { permissions, allowTools } = options;
  const kind = textAt(call, 'kind') ?? 'other';
  if (permissions === 'all' || allowTools.some((entry) => entry === kind || entry === call.name)) return true;
  if (options.isSandboxed && ['execute', ...READING].includes(kind)) return true;
  if (kind === 'execute') return isAllowedCommand(call, options);
  if (EDITING.includes(kind)) return permissions === 'edit' && staysIn(cwd, call);
  // Copilot names a tool's server only when it announces the call.
  const isHanded = [call, announced].some((each) => isHandedTool(each, options));
  return isHanded || (READING.includes(kind) && staysIn(cwd, call));
}

function isAllowedCommand(call: JsonObject, options: LaunchOptions): boolean {
  // Gemini gives no input, and has the command for a title.
  const line = textAt(call, call.rawInput === undefined ? 'title' : 'rawInput.command')?.trim() ?? '';
  return (
    ONE_COMMAND.test(line) && plainCommands(options).some((command) => `${line} `.startsWith(`${command} `))
  );
}

function staysIn(cwd: string, call: JsonObject): boolean {
  const paths = [...listAt(call, 'locations'), ...listAt(call, 'content')].flatMap(
    (each) => textAt(each, 'path') ?? [],
  );
  return paths.every((path) => (resolve(cwd, path) + sep).startsWith(cwd + sep));
}

/** ACP has no field for a tool's server, so agents join the two names: `mcp__docs__find`, `docs-find`, `docs/find`. */
function isHandedTool(call: JsonObject | undefined, { servers }: LaunchOptions): boolean {
  const ofGemini = ['server_name', 'tool_name']
    .map((key) => textAt(call, `_meta.gemini-cli.mcp.${key}`))
    .join('_');
  const names = [ofGemini, textAt(call, 'name'), textAt(call, 'title')].map((name = '') =>
    withUnderscores(name).replace(/^mcp_/, ''),
  );
  return Object.entries(servers).some(([server, { tools }]) =>
    names.some((name) =>
      tools
        ? tools.some((tool) => name === withUnderscores(`${server}_${tool}`))
        : name.startsWith(withUnderscores(`${server}_`)) && /^\w+$/.test(name),
    ),
  );
}

function withUnderscores(name: string): string {
  return name.replace(/[-_./:]+/g, '_');
}
