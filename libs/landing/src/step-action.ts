import { z } from 'zod';
import { defineAction } from '#actions';
import { TRIAL_QUEUE, worktreeSettings } from '#contracts';
import type { GithubSettings, WorktreeSettings } from '#contracts';
import { isTrial, LANDING_ACTION } from './steps.js';
import type { LandingStep } from './steps.js';

/** Only Hookline requests this action, so no hook file can name it. */
export const landing = defineAction({
  type: LANDING_ACTION,
  service: 'git-worker',
  otherQueue: TRIAL_QUEUE,
  repeatable: true,
  isRecorded: false,
  fields: z.custom<LandingStep>(),
  settings: (config) => ({ ...worktreeSettings(config), github: config.github }),
  runsTaskCode: ({ step }) => step === 'verify' || step === 'update',
  runsRemotely: isTrial,
  elsewhere: (step) => (isTrial(step) ? { queue: TRIAL_QUEUE } : undefined),
  render: (fields) => fields as LandingStep & { worktreeSettings: WorktreeSettings; github: GithubSettings },
});
