import { readFileSync } from 'node:fs';
import { checkServerIdentity } from 'node:tls';
import type { PeerCertificate } from 'node:tls';
import { connect, credsAuthenticator } from 'nats';
import type { ConnectionOptions, NatsConnection } from 'nats';
import { hasCode, HooklineError, messageOf } from '#contracts';
import type { NatsOptions } from '../bus.js';

const FIRST_TRIES = 4;
const CERTIFICATE_ADVICE =
  '; if it requires a client certificate, set HOOKLINE_NATS_CERT and HOOKLINE_NATS_KEY';
const UNTRUSTED_CERTIFICATE_CODES = [
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  'SELF_SIGNED_CERT_IN_CHAIN',
  'DEPTH_ZERO_SELF_SIGNED_CERT',
];

/** `urls` is one URL or several with commas; the first may carry `user:password@` or `token@`. */
export async function connectToNats(urls: string, options: NatsOptions): Promise<NatsConnection> {
  try {
    const servers = urls.split(',').flatMap((url) => (url.trim() === '' ? [] : new URL(url.trim())));
    const settings: ConnectionOptions = {
      name: 'hookline',
      servers: servers.map(({ host }) => host),
      ...credentials(servers, options),
      ...encryption(servers, options),
      // A node that accepts a connection and then says nothing must not keep the client from the others for long.
      timeout: 5000,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
      ignoreAuthErrorAbort: true,
      pingInterval: 2000,
      noAsyncTraces: true,
    };
    const connection = await connectPatiently(settings);
    if (servers.length === 1) return connection;

    // The client forgets each node that failed it at the start, unless it may wait, and then it reports no error.
    await connection.close();
    return await connect({ ...settings, waitOnFirstConnect: true });
  } catch (error) {
    throw cannotUseNats(causeOf(error));
  }
}

/** On a busy machine the first connection may take longer than a reconnection is given. */
async function connectPatiently(options: ConnectionOptions): Promise<NatsConnection> {
  for (let tries = 1; ; tries++) {
    try {
      return await connect(options);
    } catch (error) {
      if (!hasCode(error, 'TIMEOUT')) throw error;
      if (tries < FIRST_TRIES) continue;
      // With TLS 1.3 the client does not hear that its lack of a certificate was refused.
      const mayNeedCertificate = options.tls && !options.tls.cert;
      throw new Error(`it does not answer${mayNeedCertificate ? CERTIFICATE_ADVICE : ''}`, { cause: error });
    }
  }
}

export function cannotUseNats(cause: string): HooklineError {
  return new HooklineError('unavailable', `cannot use NATS at HOOKLINE_NATS_URL: ${cause}`);
}

function credentials([first]: URL[], { creds }: NatsOptions): ConnectionOptions {
  const file = readSettingFile(
    'CREDS',
    creds,
    /BEGIN NATS USER JWT[^]*BEGIN USER NKEY SEED/,
    'JWT and seed of a user',
  );
  if (file !== undefined) return { authenticator: credsAuthenticator(Buffer.from(file)) };
  const [user, pass] = [first?.username, first?.password].map((part) => decodeURIComponent(part ?? ''));
  return pass ? { user, pass } : user ? { token: user } : {};
}

function encryption(servers: URL[], options: NatsOptions): ConnectionOptions {
  const [ca, cert, key] = [
    readSettingFile('CA', options.ca, /BEGIN CERTIFICATE/, 'certificate in PEM form'),
    readSettingFile('CERT', options.cert, /BEGIN CERTIFICATE/, 'certificate in PEM form'),
    readSettingFile('KEY', options.key, /PRIVATE KEY/, 'private key in PEM form'),
  ];
  if ((cert === undefined) !== (key === undefined))
    throw new Error('set both HOOKLINE_NATS_CERT and HOOKLINE_NATS_KEY, or neither');
  if ((ca ?? cert) === undefined && servers.every(({ protocol }) => protocol !== 'tls:')) return {};

  // The client gives TLS no name for a server that it dials by IP address, and Node then assumes "localhost".
  const hosts = servers.map(({ hostname }) => hostname.replace(/^\[|\]$/g, ''));
  const check = (name: string, peer: PeerCertificate): Error | undefined => {
    const errors = (name === 'localhost' ? hosts : [name]).map((host) => checkServerIdentity(host, peer));
    return errors.includes(undefined) ? undefined : errors[0];
  };
  const tls = { ca, cert, key, checkServerIdentity: check };
  return { tls };
}

function readSettingFile(
  setting: string,
  path: string | undefined,
  form: RegExp,
  content: string,
): string | undefined {
  if (path === undefined) return undefined;
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new Error(`cannot read HOOKLINE_NATS_${setting}: ${messageOf(error)}`, { cause: error });
  }
  if (!form.test(text)) throw new Error(`HOOKLINE_NATS_${setting} names ${path}, which has no ${content}`);
  return `${text.trim().replace(/[ \t\r]+$/gm, '')}\n`;
}

function causeOf(error: unknown): string {
  if (hasCode(error, 'SERVER_OPT_NA')) return 'TLS is asked for, but the server does not offer it';
  return hasCode(error, ...UNTRUSTED_CERTIFICATE_CODES)
    ? `${messageOf(error)}; name the certificate of its authority in HOOKLINE_NATS_CA`
    : messageOf(error);
}
