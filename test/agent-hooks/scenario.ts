import type { HooklineEvent, Vendor } from '#contracts';

/** The work that each real CLI does in `agent-hooks.long.ts`, and whose payloads `agent-hooks.spec.ts` replays. */

export const FORCE_PUSH = 'cd ./ &&\ngit push origin HEAD:refs/heads/main --force';
export const MEND = 'touch mended';

export const HOOKS = `
hooks:
  - name: no-force-push
    trigger: agent:tool-requested
    timing: before
    when: { invokes: 'git push {-f,--force*,--mirror,+*}' }
    actions: [{ type: deny, reason: 'Never force-push, {{agent}}.' }]
  - name: tests-pass
    trigger: agent:stopping
    timing: before
    actions: [{ type: command, command: 'test -e mended || { echo 1 test failed; false; }' }]
  - name: no-passwords
    trigger: agent:prompted
    timing: before
    when: { prompt: '*password*' }
    actions: [{ type: deny, reason: No passwords. }]
  - name: listen
    trigger: [agent:session-started, agent:tool-finished, agent:session-ended]
    when: { agent: nobody }
    actions: [{ type: command, command: 'true' }]
`;

/** The events of that work, but for the session's start and end, and the prompts. */
export const eventsOf = (agent: Vendor) =>
  [
    [
      'tool-requested',
      {
        ...{ tool: 'shell', command: FORCE_PUSH, denied: true },
        reason: `Denied by guard "no-force-push": Never force-push, ${agent}.`,
      },
    ],
    ['tool-requested', { tool: 'edit', fileName: 'notes.txt', denied: false }],
    ['tool-finished', { tool: 'edit', fileName: 'notes.txt' }],
    ['stopping', { denied: true }],
    ['tool-requested', { tool: 'shell', command: MEND, denied: false }],
    ['tool-finished', { tool: 'shell', command: MEND }],
    ['stopping', { denied: false }],
  ].map(([name, data]) => ({ type: `agent:${name as string}`, data: { agent, ...(data as object) } }));

/** Codex reports a patch that is applied through its shell as a command, and then as an edit. Only the edit counts here. */
export const isWork = ({ type, data }: HooklineEvent) =>
  /tool|stopping/.test(type) && !(data.command as string | undefined)?.startsWith('apply_patch');

/** What stands for the repository and the home folder in a recorded payload. */
export const [RECORDED_ROOT, RECORDED_HOME] = ['/home/user/repo', '/home/user'];
