import { z } from 'zod';
import { defineAction } from '#actions';
import { worktreeSettings } from '#contracts';
import type { GithubSettings, WorktreeSettings } from '#contracts';
import { LANDING_ACTION } from './steps.js';
import type { LandingStep } from './steps.js';

/** Only Hookline requests this action, so no hook file can name it. */
export const landing = defineAction({
  type: LANDING_ACTION,
  service: 'git-worker',
  repeatable: true,
  isRecorded: false,
  fields: z.custom<LandingStep>(),
  settings: (config) => ({ ...worktreeSettings(config), github: config.github }),
  runsTaskCode: ({ step }) => step === 'verify' || step === 'update',
  render: (fields) => fields as LandingStep & { worktreeSettings: WorktreeSettings; github: GithubSettings },
});
