import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { VENDORS } from '#contracts';
import type { Vendor } from '#contracts';
import { jsonSchemas, listDefinitions } from '#hooks';
import { DEFINITIONS_DIR, hasProgram, PACKAGE_DIR, trust } from '#workspace';
import type { Workspace } from '#workspace';
import type { Output } from '../output/output.js';

const MCP_ENTRY = { mcpServers: { hookline: { command: 'hookline', args: ['mcp'] } } };

/** How each CLI is told that an agent may run the tests. Codex's sandbox allows that by itself. */
const TESTS = { claude: "['Bash(npm test *)']", copilot: "['shell(npm test)']", codex: '[]' };

/** A workspace that has definitions keeps them, and gets no starter beside its own. Its schemas are always renewed. */
export async function init(workspace: Workspace, output: Output): Promise<void> {
  const { root, definitionsDir } = workspace;
  const own = async (): Promise<string[]> =>
    (await listDefinitions(root)).filter((file) => file.startsWith(DEFINITIONS_DIR));
  const kept = await own();
  const runner = kept.length === 0 ? await writeStarter(workspace) : undefined;
  const written = kept.length === 0 ? await own() : [];
  mkdirSync(join(definitionsDir, 'schema'), { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    const file = `${DEFINITIONS_DIR}/schema/${name}`;
    writeFileSync(join(root, file), `${JSON.stringify(schema, undefined, 2)}\n`);
    written.push(file);
  }
  trust(workspace);

  const agents = runner
    ? `Found ${runner}, which will run the roles in config.yaml.`
    : `Found none of ${VENDORS.join(', ')}. Until config.yaml names a runner, sessions wait and you move tasks by hand.`;
  output.result({ root, written, kept, runner, mcp: MCP_ENTRY, trusted: true }, () =>
    [
      ...written.map((file) => `Wrote ${file}`),
      ...kept.map((file) => `Kept ${file}`),
      ...(kept.length === 0 ? [agents] : []),
      `\nFor agents that you start yourself, put this in .mcp.json:\n  ${JSON.stringify(MCP_ENTRY)}\n`,
      `Trusted ${root}. Start Hookline with "hookline up".`,
    ].join('\n'),
  );
}

/** Returns the agent CLI that it found, and made the default runner. */
async function writeStarter({ root, definitionsDir }: Workspace): Promise<Vendor | undefined> {
  cpSync(join(PACKAGE_DIR, 'examples/starter'), definitionsDir, { recursive: true, force: false });
  for (const vendor of VENDORS) {
    if (!(await hasProgram(vendor, root))) continue;
    const path = join(definitionsDir, 'config.yaml');
    const config = readFileSync(path, 'utf8').replace(/^# defaultRunner: .*/m, `defaultRunner: ${vendor}`);
    writeFileSync(path, config.replaceAll('allowTools: []', `allowTools: ${TESTS[vendor]}`));
    return vendor;
  }
  return undefined;
}
