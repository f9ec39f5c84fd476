import { z } from 'zod';
import type { Config, Json } from '#contracts';
import { TemplateError } from '#templates';
import type { Renderer } from '#templates';
import {
  blankable,
  flag,
  keyword,
  list,
  mapping,
  repository,
  text,
  unlessTemplate,
  word,
} from '#contracts/fields';
import { defineAction } from '../action-definition.js';
import { checkOperation } from '../operations.js';

const OPERATIONS = {
  'create-issue': { needs: ['titleTemplate'], takes: ['bodyTemplate', 'labels', 'assignees'] },
  'update-issue': { takes: ['issueNumber', 'titleTemplate', 'bodyTemplate', 'labels', 'assignees'] },
  'close-issue': { takes: ['issueNumber'] },
  'add-comment': { needs: ['bodyTemplate'], takes: ['issueNumber', 'prNumber'] },
  'add-label': { needs: ['labels'], takes: ['issueNumber', 'prNumber'] },
  'remove-label': { needs: ['labels'], takes: ['issueNumber', 'prNumber'] },
  'assign-issue': { needs: ['assignees'], takes: ['issueNumber', 'prNumber'] },
  'create-pr': { needs: ['titleTemplate'], takes: ['bodyTemplate', 'head', 'base', 'draft'] },
  'merge-pr': { takes: ['prNumber', 'mergeMethod', 'commitHash'] },
  'close-pr': { takes: ['prNumber'] },
  'request-review': { needs: ['reviewers'], takes: ['prNumber'] },
  'create-release': {
    needs: ['tagName'],
    takes: ['releaseName', 'releaseBody', 'draft', 'prerelease', 'commitHash'],
  },
};

export const NUMBER = /^#?[1-9]\d{0,9}$/;
const number = blankable(
  unlessTemplate(z.string().regex(NUMBER, 'must be a number, or a template that gives one')),
);

export type GithubRequest = ReturnType<typeof github.render>;

export const github = defineAction({
  type: 'github',
  service: 'git-worker',
  repeatable: true,
  // What is posted is kept for good, so it gets masks in place of secrets.
  isRecorded: true,
  fields: mapping({
    operation: keyword(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[], {
      'open-issue': 'create-issue',
    }),
    repository: blankable(unlessTemplate(repository)),
    titleTemplate: blankable(text),
    bodyTemplate: blankable(text),
    issueNumber: number,
    prNumber: number,
    labels: list(word).default([]),
    labelName: blankable(word),
    assignees: list(word).default([]),
    reviewers: list(word).default([]),
    head: blankable(word),
    base: blankable(word),
    mergeMethod: blankable(keyword(['merge', 'squash', 'rebase'])),
    commitHash: blankable(word),
    tagName: blankable(word),
    releaseName: blankable(text),
    releaseBody: blankable(text),
    draft: flag.default(false),
    prerelease: flag.default(false),
  }).transform(({ labelName, labels, ...rest }, context) => {
    const fields = { ...rest, labels: labelName === undefined ? labels : [...labels, labelName] };
    checkOperation(fields, OPERATIONS, ['repository'], context);
    return fields;
  }),
  settings: (config) => ({ settings: config.github }),
  render: (fields, renderer) => {
    const { operation, mergeMethod, draft, prerelease, settings } = fields as typeof fields & {
      settings: Config['github'];
    };
    const exact = (template?: string): string | undefined => template && renderer.exact(template);
    const prose = (template?: string): string | undefined => template && renderer.text(template);
    const logins = (templates: string[]): string[] =>
      renderList(templates, renderer).map((login) => login.replace(/^@/, ''));
    return {
      ...{ operation, mergeMethod, draft, prerelease, baseUrl: settings.baseUrl },
      repository: exact(fields.repository) ?? settings.repository,
      number: operation.startsWith('create-')
        ? undefined
        : issueOrPullNumber(operation, fields.issueNumber ?? fields.prNumber, renderer),
      title: prose(fields.titleTemplate ?? fields.releaseName),
      body: prose(fields.bodyTemplate ?? fields.releaseBody),
      labels: renderList(fields.labels, renderer),
      assignees: logins(fields.assignees),
      reviewers: logins(fields.reviewers),
      head: exact(fields.head),
      base: exact(fields.base),
      commit: exact(fields.commitHash) ?? (renderer.text('{{commitHash}}') || undefined),
      tag: exact(fields.tagName) ?? '',
    };
  },
});

function issueOrPullNumber(operation: string, template: string | undefined, renderer: Renderer): string {
  const field = /-(pr|review)$/.test(operation) ? 'prNumber' : 'issueNumber';
  const own =
    field === 'prNumber' ? '{{prNumber}}' : '{{#if issueNumber}}{{issueNumber}}{{else}}{{prNumber}}{{/if}}';
  const given = (template === undefined ? renderer.text(own) : renderer.exact(template)).trim();
  if (given === '') throw new TemplateError(`give "${field}", since this event has none`);
  return given;
}

function renderList(templates: string[], renderer: Renderer): string[] {
  return (renderer.data({ templates }).templates as Json[])
    .flat()
    .flatMap((value) => (typeof value === 'object' ? [] : String(value).trim() || []));
}
