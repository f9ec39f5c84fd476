import { HooklineError } from '#contracts';
import { findServer, savedAdminToken, setting } from '#workspace';
import type { Connection } from './http.js';
import { Secrets } from './secrets.js';

export interface ConnectOptions {
  url?: string;
  token?: string;
  user?: string;
}

/** Finds the server and its token: from the options, else the environment, else the workspace around the folder. */
export function findConnection(options: ConnectOptions = {}, folder = process.cwd()): Connection {
  const found = findServer(folder);
  const url = options.url ?? setting('URL') ?? found.url;
  if (url === undefined) {
    const first = found.workspace.isInitialised ? '' : '"hookline init", then ';
    throw new HooklineError(
      'unavailable',
      `no Hookline server is running for ${found.workspace.root}; start one with ${first}"hookline up" or "hookline up --detach", or set HOOKLINE_URL`,
    );
  }
  if (!/^https?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new HooklineError('invalid-request', 'HOOKLINE_URL must be a URL such as http://127.0.0.1:7433');
  }

  // What a hook or agent runs must act under its own token, or its events would lose their cause.
  const saved = setting('CAUSE') === undefined ? savedAdminToken(found.workspace) : undefined;
  const token = options.token ?? setting('TOKEN') ?? saved;
  if (token === undefined)
    throw new HooklineError('unauthorized', `there is no token for ${url}; set HOOKLINE_TOKEN`);
  if (/[^\x20-\xff]/.test(token))
    throw new HooklineError(
      'unauthorized',
      'the token has a character that no token has, such as a curly quote; set HOOKLINE_TOKEN again',
    );

  const secrets = new Secrets(setting('SECRETS')?.split(',') ?? []);
  const locate = url === found.url ? () => findServer(found.workspace.root).url : undefined;
  const isGiven = (options.url ?? setting('URL')) !== undefined;
  return {
    url,
    token,
    secrets,
    locate,
    folder: isGiven ? undefined : found.folder,
    user: options.user ?? setting('USER'),
  };
}
