import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { VENDORS } from '#contracts';
import { PACKAGE_DIR } from '#workspace';
import type { Project } from './project.js';

export function writeStarter(folder: string, project: Project): void {
  const { runner, reviewer, commands, branch, worktreeRoot } = project;
  cpSync(join(PACKAGE_DIR, 'examples/starter'), folder, { recursive: true, force: false });
  const path = join(folder, 'config.yaml');
  const text = readFileSync(path, 'utf8');
  const config = parseDocument(
    runner ? text.replace(/^# defaultRunner: .*/m, `defaultRunner: ${runner}`) : text,
  );
  if (reviewer) {
    config.setIn(['roles', 'review', 'runner'], reviewer);
    config.setIn(['roles', 'review', 'fallback'], runner);
  }
  config.setIn(['landing', 'into'], branch);
  config.setIn(['worktree', 'root'], worktreeRoot);
  const { command: setup, inputs = [] } = commands.setup ?? {};
  if (setup)
    config.setIn(
      ['worktree', 'setup'],
      inputs.length > 0 ? { command: setup, inputs: config.createNode(inputs, { flow: true }) } : setup,
    );
  for (const command of commands.verify) config.addIn(['landing', 'verify'], command);
  for (const role of ['impl', 'review'])
    for (const command of commands.allowed) config.addIn(['roles', role, 'allowCommands'], command);
  for (const command of [...commands.managers, 'mv', 'git mv'])
    config.addIn(['roles', 'impl', 'allowCommands'], command);
  writeFileSync(path, config.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

export function describeStarter({
  runner,
  reviewer,
  commands: { tests, verify, setup },
  branch,
  worktreeRoot,
  excluded,
  obstacles,
}: Project): string[] {
  const passing = `${new Intl.ListFormat('en-GB').format(verify.map((command) => `"${command}"`))} ${verify.length > 1 ? 'pass' : 'passes'}`;
  return [
    runner
      ? `Found ${runner}, which will run the roles in config.yaml.`
      : `Found none of ${VENDORS.join(', ')}. Until config.yaml names a runner, sessions wait and you move tasks by hand.`,
    ...(reviewer ? [`Found ${reviewer} too, which will review what ${runner} writes.`] : []),
    verify.length > 0
      ? `Approved tasks land on ${branch} once ${passing}.`
      : `Each task waits for your approval before it lands on ${branch}.`,
    ...(tests.length > 0
      ? []
      : ['Found no test command. Put yours in config.yaml, under landing.verify and allowCommands.']),
    `Each task gets a checkout in ${worktreeRoot}${setup ? `, prepared with "${setup.command}"` : ''}.`,
    ...(excluded.length > 0
      ? [`Added ${excluded.join(', ')} to .git/info/exclude, so that no task commits that.`]
      : []),
    ...obstacles,
  ];
}
