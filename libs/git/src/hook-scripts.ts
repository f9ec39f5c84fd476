import type { GitHook } from './notes.js';

export const MARK = '# added by "hookline git install-hooks"';
const SHELL = /^#![^\n]*\b(ba|da|k|z)?sh\b[^\n]*\n/;
const RECORD = 'sh "$(git rev-parse --git-common-dir)/hookline/record"';
const SILENT = '>/dev/null 2>&1';

/**
 * Git LFS installs the same four hooks. It compares the first 1,024 bytes of each, trimmed, with its own text, and
 * replaces a blank hook, keeps its own, and refuses any other.
 */
const PAST_LFS = `${' '.repeat(1024)}\n`;
const LFS_HOOK = /^#!\/bin\/sh\ncommand -v git-lfs [^\n]*\ngit lfs [\w-]+ "\$@"\s*$/;

/** The line has no absolute path and does nothing in other repositories, so it can be committed. */
function lineFor(hook: GitHook): string {
  if (hook !== 'pre-push') return `${RECORD} ${hook} "$@" </dev/null ${SILENT} || : ${MARK}\n`;
  // The refs come on stdin, which the rest of the script may need too.
  const copy = '"$hookline_refs"';
  return `hookline_refs=$(mktemp) && cat >${copy} && { ${RECORD} ${hook} "$@" <${copy} ${SILENT}; exec <${copy}; rm -f ${copy}; } || : ${MARK}\n`;
}

/** With `yieldsToLfs` the script has no "#!" line, so git runs it with `sh` and Git LFS may replace it. */
export function newScript(hook: GitHook, yieldsToLfs: boolean): string {
  return `${yieldsToLfs ? PAST_LFS : '#!/bin/sh\n'}${lineFor(hook)}`;
}

export function chainingScript(hook: GitHook): string {
  return `${newScript(hook, false)}[ ! -x "$0.before-hookline" ] || exec "$0.before-hookline" "$@"\n`;
}

export function withoutLine(script: string): string {
  const lines = script.split(/(?<=\n)/).filter((line) => !line.includes(MARK) && line !== PAST_LFS);
  return lines.join('') || '#!/bin/sh\n';
}

/** Hookline's line comes first, as the script may exit, but last in Git LFS's hook. `undefined`: not a shell script. */
export function withLine(hook: GitHook, script: string): string | undefined {
  const theirs = withoutLine(script);
  if (LFS_HOOK.test(theirs)) {
    const last = `hookline_status=$?; ${RECORD} ${hook} "$@" unlisted </dev/null ${SILENT}; exit $hookline_status ${MARK}\n`;
    return `${theirs.trimEnd()}\n${PAST_LFS}${last}`;
  }
  if (script.includes(lineFor(hook))) return script;
  return SHELL.test(theirs) ? theirs.replace(SHELL, (first) => first + lineFor(hook)) : undefined;
}
