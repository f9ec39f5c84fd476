import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { build } from 'plist';
import type { Workspace } from '#workspace';
import { RESTART_SECONDS, serviceName } from './service-manager.js';
import type { ServiceManager } from './service-manager.js';

export function launchd(workspace: Workspace): ServiceManager {
  const name = serviceName(workspace);
  const path = join(homedir(), 'Library/LaunchAgents', `${name}.plist`);
  const domain = `gui/${userInfo().uid}`;
  return {
    name,
    path,
    // macOS keeps launchd out of ~/Documents, ~/Desktop and other volumes.
    logPath: join(homedir(), 'Library/Logs', `${name}.log`),
    leaves: [path],
    files: ({ command, logPath, environment, privateEnvironment, stopSeconds }) => ({
      [path]: build({
        Label: name,
        WorkingDirectory: workspace.root,
        ProgramArguments: command,
        EnvironmentVariables: { ...environment, ...privateEnvironment },
        StandardOutPath: logPath,
        StandardErrorPath: logPath,
        // launchd throttles the CPU and the I/O of any other type.
        ProcessType: 'Interactive',
        RunAtLoad: true,
        KeepAlive: { SuccessfulExit: false },
        ThrottleInterval: RESTART_SECONDS,
        ExitTimeOut: stopSeconds,
      }),
    }),
    start: [['launchctl', 'bootstrap', domain, path]],
    stop: [['launchctl', 'bootout', `${domain}/${name}`]],
  };
}
