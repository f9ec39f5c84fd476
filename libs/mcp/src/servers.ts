import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { parse, printParseErrorCode } from 'jsonc-parser';
import type { ParseError } from 'jsonc-parser';
import { ifMissing, isJsonObject, mapStrings, MissingDependency, suggestion } from '#contracts';
import type { Json, JsonObject, McpServer } from '#contracts';
import { Renderer } from '#templates';
import { mcpServer } from './server-entry.js';

export interface ServerContext {
  root: string;
  secrets: JsonObject;
}

/** A later file wins a shared name. These files often hold keys, so they are never recorded. */
const FILES = ['.vscode/mcp.json', '.mcp.json'];
const KEYS = ['type', 'command', 'args', 'env', 'cwd', 'url', 'headers'];

/** A fault in a server's entry is raised only when that server is asked for. */
export class Servers {
  constructor(
    private readonly entries: Map<string, () => Promise<McpServer>>,
    readonly unreadable: Map<string, string>,
  ) {}

  get names(): string[] {
    return [...this.entries.keys()];
  }

  async get(name: string): Promise<McpServer> {
    const found =
      this.entries.get(name) ??
      [...this.entries].find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
    if (found) return found();
    const advice =
      suggestion(name, this.names) || '; add it to .mcp.json, or under "mcpServers" in .hookline/config.yaml';
    throw new MissingDependency(
      [`there is no MCP server "${name}"${advice}`, ...this.unreadable.values()].join('; '),
    );
  }
}

export async function readServers(
  where: ServerContext,
  configured: Record<string, McpServer>,
): Promise<Servers> {
  const entries = new Map<string, () => Promise<McpServer>>();
  const unreadable = new Map<string, string>();
  for (const file of FILES) {
    const bytes = await readFile(join(where.root, file)).catch(ifMissing);
    const [text, errors] = [new TextDecoder().decode(bytes), [] as ParseError[]];
    const content = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) as
      | Json
      | undefined;
    const [error] = errors;
    if (error) {
      unreadable.set(
        file,
        `${file}:${text.slice(0, error.offset).split('\n').length} is not JSON (${printParseErrorCode(error.error)})`,
      );
      continue;
    }
    const listed = isJsonObject(content) ? (content.mcpServers ?? content.servers ?? content) : {};
    for (const [name, entry] of Object.entries(isJsonObject(listed) ? listed : {})) {
      if (isJsonObject(entry)) entries.set(name, () => fromFile(entry, `"${name}" in ${file}`, where));
    }
  }
  for (const [name, server] of Object.entries(configured)) {
    entries.set(name, () => Promise.resolve(settled(server, where, true)));
  }
  return new Servers(entries, unreadable);
}

async function fromFile(entry: JsonObject, place: string, where: ServerContext): Promise<McpServer> {
  // Other keys belong to the editor or agent whose file this is.
  const { data: server, error } = mcpServer.safeParse(
    Object.fromEntries(Object.entries(entry).filter(([key]) => KEYS.includes(key))),
  );
  if (!server)
    throw new Error(
      `${place}: ${error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim()).join('; ')}`,
    );
  const ready = settled(server, where, false);
  if (ready.type !== 'stdio' || typeof entry.envFile !== 'string') return ready;
  const fromEnvFile = parseEnv(
    await readFile(resolve(where.root, expand(entry.envFile, where, false)), 'utf8'),
  );
  return { ...ready, env: { ...(fromEnvFile as Record<string, string>), ...ready.env } };
}

function settled(server: McpServer, where: ServerContext, isTemplate: boolean): McpServer {
  const ready = mapStrings(server, (text) => expand(text, where, isTemplate)) as McpServer;
  return ready.type === 'stdio' ? { ...ready, cwd: resolve(where.root, ready.cwd ?? '.') } : ready;
}

/** Fills `${VAR}`, `${VAR:-default}` and VS Code's forms; and in `config.yaml`, which `isTemplate`, `{{secrets.NAME}}`. */
export function expand(text: string, { root, secrets }: ServerContext, isTemplate = true): string {
  const valueOf = (inside: string): string => {
    if (inside === 'workspaceFolder' || inside === 'userHome')
      return inside === 'userHome' ? homedir() : root;
    const [, input, given = '', fallback] = /^(?:env:|(input:))?(.*?)(?::-(.*))?$/s.exec(inside) ?? [];
    // No person can answer an input's prompt, so its value comes from the environment variable of that name.
    const name = input ? given.toUpperCase().replace(/\W/g, '_') : given;
    const value = (name.startsWith('HOOKLINE_') ? undefined : process.env[name]) || fallback;
    if (value === undefined)
      throw new MissingDependency(`\${${inside}} has no value; set ${name} in the worker's environment`);
    return value;
  };
  return text
    .split(/\$\{([^{}]+)\}/)
    .map((part, index) =>
      index % 2 === 1 ? valueOf(part) : isTemplate ? new Renderer({ secrets }).text(part) : part,
    )
    .join('');
}
