import { worktreeSettings } from '#contracts';
import { STANDARD_VARIABLES } from '#templates';
import { environment, mapping, word } from '#contracts/fields';
import { sandboxSwitch } from '#contracts/sandbox-fields';
import { defineAction } from '../action-definition.js';

export const command = defineAction({
  type: 'command',
  service: 'command-worker',
  repeatable: false,
  isRecorded: false,
  fields: mapping({
    command: word,
    cwd: word.optional(),
    env: environment.optional(),
    sandbox: sandboxSwitch.optional(),
  }),
  settings: worktreeSettings,
  runsRemotely: ({ sandbox }) => sandbox !== 'off' && 'in-worktree',
  render: ({ command, cwd = '.', env = {}, sandbox }, renderer) => {
    const { script, env: values } = renderer.command(command);
    return {
      script,
      cwd: renderer.exact(cwd),
      env: { ...renderer.texts(env), ...values },
      ...(sandbox === 'off' && { isUnconfined: true }),
    };
  },
  warn: ({ command }) => {
    const [, single] =
      [...command.matchAll(/(?<![{$%])\{(\w+)\}/g)].find(([, name = '']) =>
        STANDARD_VARIABLES.includes(name),
      ) ?? [];
    if (single)
      return { field: 'command', message: `in a command, {${single}} is the shell's; write {{${single}}}` };
    return command.includes('${{ ')
      ? { field: 'command', message: 'the "$" of "${{" stays in the text; write only {{name}}' }
      : undefined;
  },
});
