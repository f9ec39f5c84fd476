import type { SelectedTool } from '#contracts';
import { blankable, list, mapping, required, text, word } from '#contracts/fields';

/** An export names a server by `serverId`, and adds names that are only for display. */
const selected = mapping({
  serverId: blankable(word),
  serverName: blankable(word),
  toolName: word,
  toolDisplayName: text.optional(),
}).transform(({ serverId, serverName, toolName }, context): SelectedTool => ({
  server: required(serverId ?? serverName, 'serverId', context),
  tool: toolName,
}));

export const selectedTools = list(selected);
