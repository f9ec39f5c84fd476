export const GIT_HOOKS = ['post-commit', 'post-merge', 'post-checkout', 'pre-push'] as const;
export type GitHook = (typeof GIT_HOOKS)[number];

/** git's hooks call this script, which writes a note file for the watcher and so needs neither Node nor a server. */
export const RECORDER = `#!/bin/sh
# Written by "hookline git install-hooks". Notes what git has done, for Hookline to pick up.
own=$(git rev-parse --git-dir) || exit
# A rebase checks out and commits many times, and none of them is its result.
[ "$1" != pre-push ] && { [ -d "$own/rebase-merge" ] || [ -d "$own/rebase-apply" ]; } && exit
# A push to a URL leaves no trace to confirm it by, and the URL may hold a password.
case $2 in *:*) exit ;; esac
refs=
if [ "$1" = pre-push ]; then
  refs=$(cut -d ' ' -f 2,3)
  # Git LFS may have read the list first. The command line then says which tags are pushed by name.
  set -f
  [ "$4" != unlisted ] || refs=$(git show-ref --tags -- - $(ps -o args= -p $(ps -o ppid= -p $PPID)))
fi
note=$(mktemp "\${0%/*}/notes/XXXXXXXXXX") || exit
printf '%s\\n' "$1" "$2" "$4" "$(git rev-parse HEAD)" "$(git symbolic-ref --quiet HEAD)" "$HOOKLINE_CAUSE" end "$refs" >"$note"
`;

export interface Note {
  hook: GitHook;
  /** The previous commit of a checkout, or the remote of a push. */
  argument: string;
  isSwitch: boolean;
  commit: string;
  branch?: string;
  /** `HOOKLINE_CAUSE`, if a hook or an agent ran git. */
  cause?: string;
  updates: { ref: string; object: string }[];
  isComplete: boolean;
}

/** What the recorder would have written for a commit that was made in a task's own repository. */
export function commitNote(commit: string, branch: string, cause = ''): string {
  return ['post-commit', '', '', commit, `refs/heads/${branch}`, cause, 'end', ''].join('\n');
}

export function readNote(text: string): Note | undefined {
  const [name, argument = '', flag, commit = '', ref, cause, end, ...pushed] = text.split('\n');
  const hook = GIT_HOOKS.find((known) => known === name);
  if (!hook || end !== 'end') return undefined;
  const branch = ref?.replace(/^refs\/heads\//, '');
  return {
    hook,
    argument,
    isSwitch: flag === '1',
    commit,
    branch: branch || undefined,
    cause: cause || undefined,
    isComplete: flag !== 'unlisted' && Boolean(pushed[0]),
    updates: pushed.flatMap((line) => {
      const [object = '', ref] = line.split(' ');
      // All zeros is a deletion.
      return ref === undefined || /^0+$/.test(object) ? [] : { ref, object };
    }),
  };
}
