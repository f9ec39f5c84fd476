/** What a task's code may do beyond the defaults. A path may start with `~/`, or be relative to the workspace. */
export type SandboxSettings = { hosts: string[]; read: string[]; write: string[]; ports: number[] };

export type SandboxChoice = SandboxSettings | 'off';

const DEFAULT_SANDBOX: SandboxSettings = { hosts: [], read: [], write: [], ports: [] };

/** The choice goes with an attempt's variables, as `inheritEnv` does, so that it reaches each git that the attempt starts. */
const CHOICE_VARIABLE = 'HOOKLINE_SANDBOX_SETTINGS';

export function sandboxVariables(choice: SandboxChoice | undefined): Record<string, string> {
  return choice === undefined ? {} : { [CHOICE_VARIABLE]: JSON.stringify(choice) };
}

export function sandboxIn(env: Record<string, string | undefined>): SandboxChoice {
  const written = env[CHOICE_VARIABLE];
  return written === undefined ? DEFAULT_SANDBOX : (JSON.parse(written) as SandboxChoice);
}

export const ALLOW_PATTERN = 'watcher.allow';

export const ACCESS_KINDS = ['host', 'read', 'write', 'port', 'env'] as const;

/** One thing that the sandbox has refused, or that a person allows. */
export type Access = { kind: (typeof ACCESS_KINDS)[number]; value: string };

/** A role's lists add to the workspace's. A role that has any is in the sandbox, even if the workspace's is off. */
export function sandboxWith(
  workspace: SandboxChoice = DEFAULT_SANDBOX,
  role: SandboxChoice | undefined,
): SandboxChoice {
  if (role === undefined) return workspace;
  if (role === 'off' || workspace === 'off') return role;
  return {
    hosts: [...workspace.hosts, ...role.hosts],
    read: [...workspace.read, ...role.read],
    write: [...workspace.write, ...role.write],
    ports: [...workspace.ports, ...role.ports],
  };
}

/** Goes by the settings as they are written, so a path counts only if it is spelt in the same way. */
export function isAllowed(
  { kind, value }: Access,
  { sandbox = DEFAULT_SANDBOX, inheritEnv = [] }: { sandbox?: SandboxChoice; inheritEnv?: string[] },
): boolean {
  const matches = (glob: string): boolean =>
    new RegExp(
      `^${glob
        .replace(/[.[\]]/g, '\\$&')
        .replaceAll('*', '.*')
        .replaceAll('?', '.')}$`,
    ).test(value);
  const holds = (folder: string): boolean => `${value}/`.startsWith(folder.replace(/\/?$/, '/'));
  if (kind === 'env') return inheritEnv.some(matches);
  if (sandbox === 'off') return true;
  if (kind === 'host') return sandbox.hosts.some(matches);
  if (kind === 'port') return sandbox.ports.includes(Number(value));
  return [...sandbox.write, ...(kind === 'read' ? sandbox.read : [])].some(holds);
}

const ACCESS_WORDS: Record<Access['kind'], string> = {
  host: 'a connection to',
  read: 'reading',
  write: 'writing to',
  port: "a connection to this machine's port",
  env: 'the variable',
};

export function describeAccess({ kind, value }: Access): string {
  return `${ACCESS_WORDS[kind]} ${value}`;
}

export function allowCommand({ kind, value }: Access): string {
  const word = /^[\w~./:@+-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  return `hookline allow ${kind} ${word}`;
}

/** The inverse of `allowCommand`, for an error that has passed through git, a guard or the merge queue as text. */
export function accessesNamedIn(text: string): Access[] {
  return [...text.matchAll(/hookline allow (\w+) (?:'([^']+)'|([\w~./:@+-]*[\w/]))/g)].flatMap(
    ([, named, quoted, bare]) => {
      const kind = ACCESS_KINDS.find((each) => each === named);
      return kind ? { kind, value: quoted ?? bare ?? '' } : [];
    },
  );
}

export function refusalText(access: Access): string {
  return `The sandbox refused ${describeAccess(access)}, which is not allowed in config.yaml. Only a person can allow it: ${allowCommand(access)}`;
}
