import type { Remedy } from './remedy.js';
import { allowCommand } from './sandbox.js';

const SHORT_ID = 8;

const SIGN_INS = {
  claude: 'claude auth login',
  codex: 'codex login',
  copilot: 'copilot login',
  gemini: 'gemini',
};

/** A word in capitals is for the reader to replace. */
export function commandFor(remedy: Remedy): string {
  switch (remedy.kind) {
    case 'move-task': {
      const { verb, id, commit } = remedy;
      return `hookline task ${verb} ${id}${commit === undefined ? '' : ` --commit ${commit.slice(0, 12)}`}`;
    }
    case 'drop-dependencies':
      return `hookline task edit ${remedy.id} --parallel`;
    case 'move-workflow':
      return `hookline workflow ${remedy.verb} ${remedy.id}`;
    case 'show-workflow':
      return `hookline workflow show ${remedy.id}`;
    case 'start-chain':
      return `hookline chain start ${remedy.id}`;
    case 'add-chain':
      return `hookline chain add ID --workflow ${remedy.id}`;
    case 'answer':
      return `hookline answer ${remedy.id} TEXT`;
    case 'release-session':
      return `hookline sessions release ${remedy.id}`;
    case 'retry-execution':
      return `hookline executions retry ${remedy.id}`;
    case 'replay-parked':
      return `hookline replay --listener ${remedy.id} --parked`;
    case 'open-pull-request':
      return `gh pr view --web ${remedy.id}`;
    case 'sign-in':
      return SIGN_INS[remedy.id];
    case 'serve':
      return `hookline serve ${remedy.id}`;
    case 'dismiss':
      return `hookline attention dismiss ${remedy.id.slice(0, SHORT_ID)}`;
    case 'allow':
      return allowCommand(remedy.access);
    case 'accept-definitions':
      return 'hookline definitions accept';
    case 'resume':
    case 'doctor':
    case 'validate':
      return `hookline ${remedy.kind}`;
  }
}
