import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonSchemas, listDefinitions, listTests } from '#hooks';
import { DEFINITIONS_DIR, trust } from '#workspace';
import type { Workspace } from '#workspace';
import type { Output } from '../output/output.js';
import { prepareProject } from '../starter/project.js';
import { describeStarter, writeStarter } from '../starter/starter.js';

const MCP_ENTRY = { mcpServers: { hookline: { command: 'hookline', args: ['mcp'] } } };

const NEXT_STEPS = `Next:
  hookline up --detach           start the server in the background
  hookline plan 'What you want'  have it planned, and approve the plan; "task import FILE" takes a task list
  hookline watch                 follow the work
  hookline report                see what has landed, and what needs you`;

/** A workspace that has definitions keeps them, and gets no starter beside its own. Its schemas are always renewed. */
export async function init(workspace: Workspace, output: Output): Promise<void> {
  const { root, definitionsDir } = workspace;
  const own = async (): Promise<string[]> =>
    (await listDefinitions(root)).filter((file) => file.startsWith(DEFINITIONS_DIR));
  const kept = await own();
  const project = kept.length === 0 ? await prepareProject(root) : undefined;
  if (project) writeStarter(definitionsDir, project);
  const written = project ? [...(await own()), ...(await listTests(root))] : [];
  mkdirSync(join(definitionsDir, 'schema'), { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    const file = `${DEFINITIONS_DIR}/schema/${name}`;
    writeFileSync(join(root, file), `${JSON.stringify(schema, undefined, 2)}\n`);
    written.push(file);
  }
  trust(workspace);

  const found = project && {
    runner: project.runner,
    branch: project.branch,
    testCommand: project.commands.tests[0],
    verify: project.commands.verify,
    setup: project.commands.setup?.command,
    worktreeRoot: project.worktreeRoot,
    excluded: project.excluded,
    obstacles: project.obstacles,
  };
  output.result({ root, written, kept, ...found, mcp: MCP_ENTRY, trusted: true }, () =>
    [
      ...written.map((file) => `Wrote ${file}`),
      ...kept.map((file) => `Kept ${file}`),
      ...(project ? describeStarter(project) : []),
      `\nFor agents that you start yourself, put this in .mcp.json:\n  ${JSON.stringify(MCP_ENTRY)}\n`,
      `Trusted ${root}. Commit ${DEFINITIONS_DIR}/ to share it.\n`,
      NEXT_STEPS,
    ].join('\n'),
  );
}
