import { homedir } from 'node:os';
import { join } from 'node:path';
import { HooklineError } from '#contracts';
import { recordPath } from '#workspace';
import type { Workspace } from '#workspace';
import { RESTART_SECONDS, serviceName } from './service-manager.js';
import type { ServiceDefinition, ServiceManager } from './service-manager.js';

export function systemd(workspace: Workspace): ServiceManager {
  const name = `${serviceName(workspace)}.service`;
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user');
  const path = join(folder, name);
  // People publish their units with their dotfiles, so the secrets are in a file beside the admin token.
  const environmentPath = recordPath(workspace, 'service.env');
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  return {
    name,
    path,
    leaves: [path, environmentPath, join(folder, 'default.target.wants', name)],
    files: (service) => ({
      [path]: unitOf(service, workspace.root, environmentPath),
      [environmentPath]: environmentFileOf(service.privateEnvironment),
    }),
    start: [systemctl('daemon-reload'), systemctl('enable', name), systemctl('restart', name)],
    stop: [systemctl('disable', '--now', name)],
    advice:
      'To keep it running when you are logged out, and to start it at boot, run "loginctl enable-linger".',
  };
}

function unitOf(service: ServiceDefinition, root: string, environmentPath: string): string {
  const [program, ...args] = service.command;
  // systemd expands variables in a command's arguments, but not in its program.
  const command = [program, ...args.map((arg) => arg.replaceAll('$', '$$$$'))];
  const variables = Object.entries(service.environment).map(([name, value]) => `${name}=${value}`);
  return `# Written by "hookline service install", which overwrites it. "systemctl --user edit" keeps your changes apart.
[Unit]
Description=Hookline in ${unquoted(root)}
StartLimitIntervalSec=0

[Service]
WorkingDirectory=${unquoted(root)}
ExecStart=${command.map(quoted).join(' ')}
${variables.map((variable) => `Environment=${quoted(variable)}`).join('\n')}
EnvironmentFile=${unquoted(environmentPath)}
StandardOutput=append:${unquoted(service.logPath)}
StandardError=inherit
Restart=on-failure
RestartSec=${RESTART_SECONDS}
# Only the server is told to stop, so that it can let running actions finish.
KillMode=mixed
TimeoutStopSec=${service.stopSeconds}
# An agent that runs out of memory does not take the server with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

/** Some unit settings take the rest of their line as it is, and so cannot hold every path. */
function unquoted(path: string): string {
  if (/\p{Cc}|[\\ ]$/u.test(path))
    throw new HooklineError(
      'invalid-request',
      `a systemd unit cannot name ${JSON.stringify(path)}; rename that folder, or use "hookline up --detach"`,
    );
  return path.replaceAll('%', '%%');
}

/** systemd reads JSON's escapes in a quoted word. */
function quoted(word: string): string {
  return JSON.stringify(word).replaceAll('%', '%%');
}

function environmentFileOf(variables: Record<string, string>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}="${value.replace(/["\\`$]/g, '\\$&')}"\n`)
    .join('');
}
