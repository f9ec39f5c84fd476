import { worktreeSettings } from '#contracts';
import type { WorktreeSettings } from '#contracts';
import { blankable, flag, keyword, list, mapping, text, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import { checkOperation } from '../operations.js';
import { patternOf } from '../path-pattern.js';

const OPERATIONS = {
  commit: { needs: ['messageTemplate'], takes: ['paths', 'pushToRemote', 'remote'] },
  push: { takes: ['branchName', 'remote', 'pushToRemote'] },
  pull: { takes: ['branchName', 'remote'] },
  stash: { takes: ['stashMessage'] },
  'create-branch': { needs: ['branchName'], takes: ['pushToRemote', 'remote'] },
  'checkout-branch': { needs: ['branchName'] },
  merge: { takes: ['branchName', 'into', 'pushToRemote', 'remote'] },
  tag: { needs: ['tagName'], takes: ['tagMessage', 'pushToRemote', 'remote'] },
};

export type GitRequest = ReturnType<typeof git.render>;

export const git = defineAction({
  type: 'git',
  service: 'git-worker',
  repeatable: true,
  // What is committed is kept for good, so it gets masks in place of secrets.
  isRecorded: true,
  fields: mapping({
    operation: keyword(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[], {
      checkout: 'checkout-branch',
    }),
    messageTemplate: blankable(text),
    paths: list(word).default([]),
    pushToRemote: flag.default(false),
    branchName: blankable(word),
    into: blankable(word),
    remote: blankable(word),
    stashMessage: blankable(text),
    tagName: blankable(word),
    tagMessage: blankable(text),
    cwd: blankable(word),
  }).superRefine((fields, context) => {
    checkOperation(fields, OPERATIONS, ['cwd', 'messageTemplate'], context);
  }),
  settings: worktreeSettings,
  render: ({ operation, pushToRemote, paths, ...fields }, renderer) => {
    const exact = (template?: string): string | undefined => template && renderer.exact(template);
    const message = fields.stashMessage ?? fields.tagMessage ?? fields.messageTemplate ?? '';
    return {
      ...{ operation, pushToRemote },
      message: renderer.text(message).replaceAll('\0', '').trim() || undefined,
      paths: paths.map((path) => ({ path: renderer.exact(path), pattern: patternOf(path, renderer) })),
      name: exact(fields.tagName ?? fields.branchName),
      into: exact(fields.into),
      remote: exact(fields.remote),
      cwd: exact(fields.cwd) ?? '.',
      worktreeSettings: (fields as typeof fields & { worktreeSettings: WorktreeSettings }).worktreeSettings,
    };
  },
});
