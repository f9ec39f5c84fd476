import { z } from 'zod';
import type { McpServer } from '#contracts';
import { keyword, mapping, text, word } from '#contracts/fields';

const texts = z
  .record(
    word,
    z.preprocess((value) => value ?? '', text),
  )
  .default({});

/** One server, as `config.yaml`, `.mcp.json` and `.vscode/mcp.json` all write it. */
export const mcpServer = mapping({
  type: keyword(['stdio', 'http', 'sse'], { local: 'stdio', 'streamable-http': 'http' }).optional(),
  command: word.optional(),
  args: z.array(text).default([]),
  env: texts,
  cwd: word.optional(),
  url: word.optional(),
  headers: texts,
}).transform(({ type, command, args, env, cwd, url, headers }, context): McpServer => {
  if (command !== undefined && (type ?? 'stdio') === 'stdio')
    return { type: 'stdio', command, args, env, cwd };
  if (url !== undefined && type !== 'stdio') return { type: type ?? 'http', url, headers };
  context.addIssue('needs "command" for stdio, or "url" for HTTP');
  return z.NEVER;
});
