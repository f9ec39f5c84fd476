import { canonicalRole, roleTypoAdvice, runnerOf, runnerAdvice } from '#contracts';
import { data, flag, mapping, name, text, unlessTemplate } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

export const spawnAgent = defineAction({
  type: 'spawn_agent',
  service: 'agent-spawner',
  repeatable: true,
  isRecorded: true,
  fields: mapping({
    role: unlessTemplate(name),
    context: data.optional(),
    prompt: text.optional(),
    wait: flag.optional(),
    worktree: flag.optional(),
  }),
  // With `worktree`, the action itself writes the worktree's first record in the workspace.
  runsRemotely: ({ worktree }) => worktree !== true,
  render: ({ role, context = {}, prompt, wait = false, worktree }, renderer) => ({
    role: renderer.exact(role),
    context: renderer.data(context),
    prompt: prompt && renderer.text(prompt),
    wait,
    worktree,
  }),
  warn: ({ role }, { config }) => {
    const typo = roleTypoAdvice(config, role);
    if (typo) return { field: 'role', message: typo };
    if (role.includes('{') || runnerOf(config, canonicalRole(role))) return undefined;
    return { field: 'role', message: `its sessions will wait: ${runnerAdvice(canonicalRole(role))}` };
  },
});
