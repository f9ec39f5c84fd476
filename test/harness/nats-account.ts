import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { nkeys } from 'nats';

interface KeyPair {
  getPublicKey(): string;
  getSeed(): Uint8Array;
  sign(bytes: Uint8Array): Uint8Array;
}

const keys = nkeys as Record<`create${'Operator' | 'Account' | 'User'}`, () => KeyPair>;
const UNLIMITED = { subs: -1, data: -1, payload: -1 };

/**
 * Writes what a hosted NATS has into a folder: `nats.conf` for a server that takes only TLS with a client certificate,
 * with one account that has these JetStream limits; `user.creds` for it; and `cert.pem` with `key.pem`, for both ends.
 */
export function writeHostedNats(folder: string, limits: object): void {
  const [operator, system, account, user] = [
    keys.createOperator(),
    keys.createAccount(),
    keys.createAccount(),
    keys.createUser(),
  ];
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  execaSync('openssl', [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test'.split(' '),
    ...['-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert],
  ]);
  const accountLimits = { ...UNLIMITED, conn: -1, streams: -1, consumer: -1, ...limits };
  const config = {
    operator: jwt(operator, operator, { type: 'operator' }),
    system_account: system.getPublicKey(),
    resolver: 'MEMORY',
    resolver_preload: {
      [system.getPublicKey()]: jwt(operator, system, { type: 'account' }),
      [account.getPublicKey()]: jwt(operator, account, { type: 'account', limits: accountLimits }),
    },
    tls: { cert_file: cert, key_file: key, ca_file: cert, verify: true },
  };
  writeFileSync(join(folder, 'nats.conf'), JSON.stringify(config, undefined, 2));
  const section = (name: string, text: string) =>
    `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  writeFileSync(
    join(folder, 'user.creds'),
    section('NATS USER JWT', jwt(account, user, { type: 'user', ...UNLIMITED })) +
      section('USER NKEY SEED', Buffer.from(user.getSeed()).toString()),
  );
}

function jwt(issuer: KeyPair, subject: KeyPair, nats: object): string {
  const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
  const signed = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${Buffer.from(issuer.sign(new TextEncoder().encode(signed))).toString('base64url')}`;
}
