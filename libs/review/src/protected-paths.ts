import ignore from 'ignore';
import { DEFINITION_FOLDERS } from '#contracts';

export interface Protection {
  /** The workspace, from the top of the repository: empty, or with a slash at its end. */
  prefix: string;
  /** `landing.protect`, whose patterns start at the workspace. */
  protect: string[];
  /** Where the folders of definitions lead if they are links, and `core.hooksPath`. Both are from the top. */
  linkedDefinitions: string[];
  hooksPath?: string;
}

const DEFINITIONS = "Hookline's definitions";
const GIT_HOOKS = 'git hooks';

/** Each is protected at the top of the repository, and in the workspace. */
const DEFAULTS = {
  "CI's files": `.github/workflows .github/actions .gitlab-ci.yml .gitlab/ci .circleci .buildkite .ci .travis.yml
    .azure-pipelines azure-pipelines*.yml bitbucket-pipelines.yml Jenkinsfile .drone.yml .woodpecker* .forgejo/workflows
    .gitea/workflows`,
  [GIT_HOOKS]: '.husky .githooks .pre-commit-config.yaml lefthook*.y*ml .lefthook* .overcommit.yml',
  "an agent CLI's settings": `.claude .codex .gemini .copilot .mcp.json .github/hooks .github/copilot .github/instructions
    .github/copilot-instructions.md **/AGENTS.md **/AGENTS.override.md **/CLAUDE.md **/CLAUDE.local.md **/GEMINI.md`,
};

/** Says what a path is protected as: `false` if `landing.protect` frees it, and `undefined` if no pattern names it. */
export function protector(protection: Protection): (path: string) => string | false | undefined {
  const { prefix, protect, linkedDefinitions, hooksPath } = protection;
  const ownRules = protect.map((pattern) => {
    const matcher = ignore().add(pattern.replace(/^!?(\.(?=\/))?/, ''));
    return {
      what: !pattern.startsWith('!') && 'a path in landing.protect',
      matches: (path: string) => path.startsWith(prefix) && matcher.ignores(path.slice(prefix.length)),
    };
  });
  const rules = [
    ...Object.entries(DEFAULTS).map(([what, names]) =>
      rule(
        what,
        names.split(/\s+/).flatMap((name) => [name, literal(prefix) + name]),
      ),
    ),
    rule(GIT_HOOKS, hooksPath === undefined ? [] : [literal(hooksPath)]),
    rule(
      DEFINITIONS,
      [...DEFINITION_FOLDERS.map((name) => prefix + name), ...linkedDefinitions].map(literal),
    ),
    ...ownRules,
  ];
  // git's own rule would not let "!" free a file in a folder that an earlier pattern names.
  return (path) => rules.findLast(({ matches }) => matches(path))?.what;
}

function rule(what: string, patterns: string[]): { what: string; matches: (path: string) => boolean } {
  const matcher = ignore().add(patterns.map((pattern) => `/${pattern}`));
  // A link or a submodule in the place of a folder above a protected one can supply its files too.
  const isAbove = (path: string): boolean =>
    patterns.some((pattern) => pattern.toLowerCase().startsWith(`${literal(path).toLowerCase()}/`));
  return { what, matches: (path) => matcher.ignores(path) || isAbove(path) };
}

function literal(path: string): string {
  return path.replace(/[\\*?[\]]/g, '\\$&');
}
