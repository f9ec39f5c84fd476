import { z } from 'zod';
import { worktreeSettings } from '#contracts';
import { LANDING_ACTION } from '../steps.js';
import type { GithubSettings, WorktreeSettings } from '#contracts';
import type { LandingStep } from '../steps.js';
import { defineAction } from '../../../actions/src/action-definition.js';

/** One step of the merge queue. Only Hookline requests it, so no hook file can name it. */
export const landing = defineAction({
  type: LANDING_ACTION,
  service: 'git-worker',
  repeatable: true,
  isRecorded: false,
  fields: z.custom<LandingStep>(),
  settings: (config) => ({ ...worktreeSettings(config), github: config.github }),
  render: (fields) => fields as LandingStep & { worktreeSettings: WorktreeSettings; github: GithubSettings },
});
