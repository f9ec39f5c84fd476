import type { JsonObject } from '#contracts';
import type { Deployment } from './deployment.js';
import { waitFor } from './processes.js';

/**
 * An author, a reviewer and a planner that are shell scripts, since no model can run here. Each keeps its prompts, and
 * runs the lines that a test has given it.
 */
const AGENT = `
name=$HOME/agents/$(echo "$HOOKLINE_ROLE-$HOOKLINE_TASK" | tr / -)
mkdir -p $HOME/agents
prompt=$(cat)
echo "$prompt" >> $name.prompts
first() { mkdir $name.began 2> /dev/null; }
await() { ${waitFor('$HOME/$1')}; }
submit() { hookline task submit $HOOKLINE_TASK; }
if [ -e $name.sh ]; then . $name.sh
elif [ $HOOKLINE_ROLE = review ]; then hookline task approve $HOOKLINE_TASK
else touch $(basename $HOOKLINE_TASK).txt; submit; fi`;

/**
 * The same agents behind the output of Claude Code, which passes its flags as arguments. `fail CODE TEXT` ends a run as
 * that CLI does when its provider has refused it, and so does each run while the file `$HOME/trouble` holds such a line.
 */
const AS_CLAUDE = `
say() { echo "$1" >&3; }
end() { say "{\\"type\\":\\"result\\",\\"subtype\\":\\"success\\",\\"is_error\\":$1,\\"result\\":\\"$2\\",\\"total_cost_usd\\":0}"; }
fail() { say "{\\"type\\":\\"assistant\\",\\"error\\":\\"$1\\"}"; end true "$2"; exit 1; }
exec 3>&1 >&2
echo "$*" >> $HOME/flags-$HOOKLINE_ROLE-$HOOKLINE_TASK
say "{\\"type\\":\\"system\\",\\"subtype\\":\\"init\\",\\"session_id\\":\\"talk-$$\\"}"
[ -e $HOME/trouble ] && . $HOME/trouble
${AGENT}
end false Done`;

export const SCRIPTED_RUNNERS = {
  script: { command: ['sh', '-c', AGENT] },
  claude: { type: 'claude', command: ['sh', '-c', AS_CLAUDE, 'claude'] },
};

/** Each file in `checks/` is a test. */
const VERIFY = 'for check in checks/*.sh; do sh $check || { echo "$check fails"; exit 1; }; done';

export function teamConfig(landing: JsonObject = {}, settings: JsonObject = {}): string {
  return JSON.stringify({
    autostart: 3,
    defaultRunner: 'script',
    landing: { into: 'main', verify: [VERIFY], ...landing },
    worktree: { root: '../worktrees' },
    roles: { impl: { worktree: true, retry: 1 }, review: { retry: 1 }, planner: {} },
    runners: SCRIPTED_RUNNERS,
    ...settings,
  });
}

export const TEAM_FILES = {
  '.gitignore': '.hookline\n',
  'checks/base.sh': 'true\n',
  '.hookline/config.yaml': teamConfig(),
  '.hookline/hooks.yaml': `
- { trigger: [task:start, task:reject, task:unblock], when: { task.status: in-progress }, actions: [{ type: spawn_agent, role: impl }] }
- { trigger: task:submit, actions: [{ type: spawn_agent, role: review }] }`,
};

export function scriptedTeam({ repo }: Deployment) {
  const fileOf = (role: string, task: string) => `../agents/${role}-${task.replace('/', '-')}`;
  return {
    does: (role: string, task: string, lines: string) => {
      repo.write(`${fileOf(role, task)}.sh`, lines);
    },
    promptsOf: (role: string, task = '') => repo.lines(`${fileOf(role, task)}.prompts`).join('\n'),
    /** Ends an agent's `await NAME`. */
    signal: (name: string) => {
      repo.write(`../${name}`, '');
    },
  };
}
