import { createHash } from 'node:crypto';
import { basename, dirname, join, relative } from 'node:path';
import picomatch from 'picomatch';
import { escapePath } from 'tinyglobby';
import { featureOf, messageOf, STEP_FILES } from '#contracts';
import type { Fact } from '#contracts';
import type { Git } from '#git';
import { decode, readBytes } from '../../files/bytes.js';
import { splitStatus } from './spec-status.js';
import type { Watch } from './watch.js';

const SPEC_FILE = 'spec.md';
/**
 * How many earlier versions of a file are remembered. Going back to one, as a switch of branches does, completes no
 * step.
 */
const REMEMBERED_VERSIONS = 20;
const STEPS = Object.entries(STEP_FILES).map(([step, glob]) => ({
  step,
  matches: picomatch(glob, { nocase: true }),
}));

interface SpecState {
  digests?: string[];
  status?: string;
  /** Unset in a state that an earlier release stored, whose `status` may include a remark. */
  withRemark?: string;
}

export function specWatch(root: string, warn: (message: string) => void): Watch<SpecState> {
  return {
    name: 'spec-watch',
    remembersGone: true,
    choose: ({ config }) => ({
      globs: Object.values(STEP_FILES).map((file) => join(escapePath(config.watch.specs), '*', file)),
      honoursIgnores: false,
      ignoresCase: true,
    }),

    read: async (path, before) => {
      try {
        const text = decode(await readBytes(root, path));
        const { status, withRemark, rest }: SpecState & { rest: string } = isSpecFile(path)
          ? splitStatus(text)
          : { rest: text };
        const words = rest.replace(/\s+/g, ' ').trim();
        const digest = createHash('sha256').update(words).digest('base64url');
        const { digests = [] } = before ?? {};
        // An empty file completes no step, and a status that is being retyped has not changed yet.
        const isNew = words !== '' && !digests.includes(digest);
        return {
          digests: isNew ? [digest, ...digests].slice(0, REMEMBERED_VERSIONS) : digests,
          status: status ?? before?.status,
          withRemark,
        };
      } catch (error) {
        warn(`${path} is passed over: ${messageOf(error)}`);
        return undefined;
      }
    },

    subjectOf: (path, { config: { watch } }) => {
      const [specId = ''] = relative(watch.specs, path).split('/');
      return isSpecFile(path) && basename(dirname(path)) === specId
        ? path
        : join(watch.specs, specId, SPEC_FILE);
    },

    factsOf: async ({ path, before, after }, { subject: specPath, user, git }) => {
      const facts: Fact[] = [];
      if (!after) return facts;
      const operation = STEPS.find(({ matches }) => matches(relative(dirname(specPath), path)))?.step;
      if (after.digests?.[0] !== before?.digests?.[0])
        facts.push({ type: 'spec:step-completed', data: { operation } });
      if (before && path === specPath && hasNewStatus(before, after))
        facts.push({
          type: 'spec:status-changed',
          data: { oldStatus: before.status, newStatus: after.status },
        });
      if (facts.length === 0) return facts;

      const specId = basename(dirname(specPath));
      const spec = {
        specId,
        specPath,
        feature: featureOf(specId),
        changeAuthor: (await committedBy(git, path)) ?? user,
      };
      return facts.map(({ type, data }) => ({ type, data: { ...spec, ...data } }));
    },
  };
}

function hasNewStatus(before: SpecState, after: SpecState): boolean {
  const startsWith = (text = '', words = ''): boolean => `${text}-`.startsWith(`${words}-`);
  const heldRemark =
    before.withRemark === undefined &&
    startsWith(before.status, after.status) &&
    startsWith(after.withRemark, before.status);
  return after.status !== before.status && !heldRemark;
}

function isSpecFile(path: string): boolean {
  return basename(path).toLowerCase() === SPEC_FILE;
}

/** The author of a change that is already committed, and so came by a pull or a checkout. */
async function committedBy(git: Git, path: string): Promise<string | undefined> {
  const spec = `:(literal)${path}`;
  const isClean = (await git.ask('--no-optional-locks', 'status', '--porcelain', '--', spec)) === '';
  return (isClean && (await git.ask('log', '-1', '--format=%an', '--', spec))) || undefined;
}
