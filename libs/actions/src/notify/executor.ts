import which from 'which';
import { firstCharacters } from '#contracts';
import { implement, runProcess } from '#engine/worker';
import { notify } from './definition.js';

const SHOWN_CHARACTERS = 1000;

const APPLESCRIPT = 'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';

export const notifyExecutor = implement(notify, async (fields, attempt) => {
  const [title, message] = [cutForDesktop(fields.title), cutForDesktop(fields.message)];
  const [program = '', ...args] =
    process.platform === 'darwin'
      ? ['osascript', '-e', APPLESCRIPT, '--', title, message]
      : ['notify-send', '--app-name=Hookline', '--', title, escapeForNotifySend(message)];
  if (!(await which(program, { nothrow: true })))
    throw new Error(
      `${program} is not on the PATH; install it (Debian's package is libnotify-bin), or use an http action where there is no desktop`,
    );
  await runProcess(
    {
      argv: [program, ...args],
      cwd: process.cwd(),
      env: {},
      isUsersCode: true,
      sandbox: undefined,
      input: '',
    },
    attempt,
  );
  return {};
});

function cutForDesktop(text: string): string {
  return firstCharacters(text, SHOWN_CHARACTERS).replaceAll('\0', '');
}

/** `notify-send` reads backslash escapes in a body, and the desktop then reads markup. */
function escapeForNotifySend(text: string): string {
  return text
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
