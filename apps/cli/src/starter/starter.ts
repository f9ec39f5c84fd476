import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { VENDORS } from '#contracts';
import { PACKAGE_DIR } from '#workspace';
import type { Project } from './project.js';

const TEST_LISTS = [
  ['landing', 'verify'],
  ['roles', 'impl', 'allowCommands'],
  ['roles', 'review', 'allowCommands'],
];

export function writeStarter(folder: string, project: Project): void {
  const { runner, reviewer, toolchain, branch, worktreeRoot } = project;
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
  if (toolchain?.setup) config.setIn(['worktree', 'setup'], toolchain.setup);
  if (toolchain) for (const list of TEST_LISTS) config.addIn(list, toolchain.test);
  writeFileSync(path, config.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

export function describeStarter({
  runner,
  reviewer,
  toolchain,
  branch,
  worktreeRoot,
  excluded,
  obstacles,
}: Project): string[] {
  return [
    runner
      ? `Found ${runner}, which will run the roles in config.yaml.`
      : `Found none of ${VENDORS.join(', ')}. Until config.yaml names a runner, sessions wait and you move tasks by hand.`,
    ...(reviewer ? [`Found ${reviewer} too, which will review what ${runner} writes.`] : []),
    toolchain
      ? `Approved tasks land on ${branch} once "${toolchain.test}" passes.`
      : `Found no test command, so each task waits for your approval before it lands on ${branch}. Put yours in config.yaml, under landing.verify and allowCommands.`,
    `Each task gets a checkout in ${worktreeRoot}${toolchain?.setup ? `, prepared with "${toolchain.setup}"` : ''}.`,
    ...(excluded.length > 0
      ? [`Added ${excluded.join(', ')} to .git/info/exclude, so that no task commits that.`]
      : []),
    ...obstacles,
  ];
}
