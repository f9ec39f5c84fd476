import { join } from 'node:path';
import type { JsonObject } from '#contracts';
import { PACKAGE_DIR } from '#workspace';

/** The command of a small ACP agent that follows this script. */
export function acpAgent(script: JsonObject): string[] {
  return [process.execPath, join(PACKAGE_DIR, 'test/harness/scripted-acp-agent.mjs'), JSON.stringify(script)];
}

export const TAKES_HTTP = { mcpCapabilities: { http: true } };
