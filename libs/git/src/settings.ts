import { inheritedEnvironment } from '#workspace';

export type Settings = Record<string, string>;

/**
 * Every setting that would change what one of Hookline's git commands does or prints, with the value that Hookline
 * relies on. Left to the user: identity, signing, credentials and remotes, filters and line endings, hooks, and what
 * git found out about the file system (`core.fileMode`, `core.symlinks`, `core.ignoreCase`).
 */
const FIXED_SETTINGS: Settings = {
  'add.ignoreErrors': 'false',
  'branch.autoSetupMerge': 'true',
  'branch.autoSetupRebase': 'never',
  'checkout.guess': 'true',
  'clone.defaultRemoteName': 'origin',
  'clone.rejectShallow': 'false',
  'color.advice': 'never',
  'color.diff': 'never',
  'color.push': 'never',
  'color.remote': 'never',
  'color.status': 'never',
  'color.transport': 'never',
  'color.ui': 'never',
  'commit.cleanup': 'whitespace',
  'commit.verbose': 'false',
  'core.abbrev': 'auto',
  'core.bigFileThreshold': '512m',
  'core.checkStat': 'default',
  'core.fsmonitor': '',
  'core.ignoreStat': 'false',
  'core.logAllRefUpdates': 'true',
  'core.packedRefsTimeout': '10000',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'core.trustctime': 'true',
  'diff.algorithm': 'default',
  'diff.autoRefreshIndex': 'true',
  'diff.ignoreSubmodules': 'none',
  'diff.indentHeuristic': 'true',
  'diff.orderFile': '/dev/null',
  'diff.relative': 'false',
  'diff.renameLimit': '1000',
  'diff.renames': 'true',
  'diff.suppressBlankEmpty': 'false',
  'fetch.prune': 'false',
  'fetch.pruneTags': 'false',
  'grep.patternType': 'basic',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
  'log.follow': 'false',
  'log.mailmap': 'false',
  'log.showRoot': 'true',
  'log.showSignature': 'false',
  'maintenance.auto': 'false',
  'merge.autoStash': 'false',
  'merge.conflictStyle': 'merge',
  'merge.default': 'text',
  'merge.directoryRenames': 'conflict',
  'merge.ff': 'true',
  'merge.log': 'false',
  'merge.renameLimit': '7000',
  'merge.renames': 'true',
  'merge.renormalize': 'false',
  'merge.verifySignatures': 'false',
  'pull.twohead': 'recursive',
  'push.default': 'simple',
  'push.followTags': 'false',
  'push.negotiate': 'false',
  'push.pushOption': '',
  'rerere.enabled': 'false',
  'status.showUntrackedFiles': 'normal',
  'submodule.propagateBranches': 'false',
  'submodule.recurse': 'false',
  // The settings for fetch and push come after `submodule.recurse`, since the last of them that git reads decides.
  'fetch.recurseSubmodules': 'false',
  'push.recurseSubmodules': 'no',
};

export function fixedForBranch(branch: string): Settings {
  return { [`branch.${branch}.mergeOptions`]: '' };
}

export function fixedForRemote(remote: string): Settings {
  return Object.fromEntries(
    ['mirror', 'prune', 'pruneTags'].map((key) => [`remote.${remote}.${key}`, 'false']),
  );
}

/** For an index that is not the main checkout's own, and must have every file in one place. */
export const WHOLE_INDEX: Settings = {
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'index.sparse': 'false',
};

/**
 * Used only for merges, which would take a merge driver from the user's attributes. Other commands need those
 * attributes for filters.
 */
export const NO_PERSONAL_ATTRIBUTES: Settings = { 'core.attributesFile': '/dev/null' };

export const NO_HOOKS: Settings = { 'core.hooksPath': '/dev/null' };

export const NO_PERSONAL_EXCLUDES: Settings = { 'core.excludesFile': '/dev/null' };

/** Variables that point git at another repository, or change how it reads paths, dates its commits or prints. */
const DROPPED_VARIABLES = new RegExp(
  `^GIT_(${[
    'DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_(FILE|VERSION)|PREFIX|NAMESPACE|CEILING_DIRECTORIES',
    'OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|(GRAFT|SHALLOW)_FILE|(NO_)?REPLACE_\\w+',
    'CONFIG|CONFIG_PARAMETERS|\\w+_PATHSPECS|ATTR_SOURCE|(AUTHOR|COMMITTER)_DATE|REFLOG_ACTION',
    'DIFF_OPTS|EXTERNAL_DIFF|MERGE_\\w+|NOTES_\\w+|TRACE\\w*|CURL_VERBOSE',
  ].join('|')})$`,
);

const FIXED_VARIABLES = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: 'true',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  // Reading must not take a lock from under the user's own git.
  GIT_OPTIONAL_LOCKS: '0',
  // English messages. LC_ALL would also change the encoding in which the user's hooks run.
  LANGUAGE: 'en',
};

/** Settings given in the environment outrank all of git's files. */
export function gitEnvironment(
  additions: Record<string, string>,
  settings: Settings,
  base = inheritedEnvironment(),
): NodeJS.ProcessEnv {
  const inherited = Object.entries(base).filter(([name]) => !DROPPED_VARIABLES.test(name));
  const env: NodeJS.ProcessEnv = { ...Object.fromEntries(inherited), ...FIXED_VARIABLES, ...additions };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries({ ...FIXED_SETTINGS, ...settings })) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
