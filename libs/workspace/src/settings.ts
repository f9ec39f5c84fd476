import { HooklineError, KIB, MIB, NAMED_TOKEN_PREFIX } from '#contracts';

/** An empty variable, as Compose and CI systems pass for one that is not set, is not set. */
export function setting(name: string): string | undefined {
  return process.env[`HOOKLINE_${name}`]?.trim() || undefined;
}

export class Settings {
  readonly databaseUrl = url('DATABASE_URL', ['postgres', 'postgresql']);
  /** Set by `up --cluster` for its services: a file of the PostgreSQL that it runs. */
  readonly databaseFile = setting('DATABASE_FILE');
  readonly natsUrl = url('NATS_URL', ['nats', 'tls']);
  readonly nats = {
    creds: setting('NATS_CREDS'),
    ca: setting('NATS_CA'),
    cert: setting('NATS_CERT'),
    key: setting('NATS_KEY'),
    replicas: Number(checked('NATS_REPLICAS', /^[1-5]$/, 'a whole number from 1 to 5')) || undefined,
    maxBytes: size('NATS_MAX_BYTES'),
  };
  /** Where workers and their children reach the API, when that is not the address it listens on. */
  readonly apiUrl = url('URL', ['http', 'https']);
  readonly adminToken: string | undefined;
  readonly metricsToken = setting('METRICS_TOKEN');
  readonly webhookSecret = setting('GITHUB_WEBHOOK_SECRET');
  readonly namespace =
    checked(
      'NAMESPACE',
      /^[A-Za-z][\w-]{0,49}$/,
      'up to 50 letters, digits, "_" and "-", starting with a letter',
    ) ?? 'hookline';
  readonly logLevel =
    checked('LOG_LEVEL', /^(debug|info|warn|error|silent)$/, 'debug, info, warn, error or silent') ?? 'info';
  /** How long a worker may be silent before its action counts as interrupted. */
  readonly leaseSeconds = Number(
    checked('LEASE_SECONDS', /^([2-9]|[1-9]\d{1,4})$/, 'a whole number of seconds, 2 or more') ??
      // In one process a worker cannot be cut off from its dispatcher, only die with it.
      (this.natsUrl === undefined ? 3 : 10),
  );
  readonly keepsAwake = checked('KEEP_AWAKE', /^(on|off)$/, 'on or off') !== 'off';
  readonly drainSeconds = Number(checked('DRAIN_SECONDS', /^\d{1,5}$/, 'a whole number of seconds') ?? 10);

  /** A remote worker's `HOOKLINE_TOKEN` is the one with which it calls the API. */
  constructor({ isRemote = false } = {}) {
    this.adminToken = isRemote
      ? undefined
      : checked(
          'TOKEN',
          new RegExp(`^(?!${NAMED_TOKEN_PREFIX})`),
          'unset here: it holds a named token, which a server would take as its admin token',
        );
  }
}

function checked(name: string, form: RegExp, rule: string): string | undefined {
  const value = setting(name);
  // The value is not repeated, since a URL may hold a password.
  if (value !== undefined && !form.test(value))
    throw new HooklineError('invalid-request', `HOOKLINE_${name} must be ${rule}`);
  return value;
}

function url(name: string, schemes: string[]): string | undefined {
  return checked(name, new RegExp(`^(${schemes.join('|')})://`), `a URL that starts with ${schemes[0]}://`);
}

/** As in NATS's own configuration, MB and GB are powers of 1024. */
function size(name: string): number | undefined {
  const value = checked(
    name,
    /^[1-9](\d{0,5} ?[MG]i?B|\d{6,14})$/i,
    'a size of 1MB or more, such as 500MB or 2GB',
  );
  if (value === undefined) return undefined;
  return Number.parseInt(value, 10) * (/G/i.test(value) ? KIB * MIB : /M/i.test(value) ? MIB : 1);
}
