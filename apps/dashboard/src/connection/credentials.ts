import { messageOf, parseJsonObject } from '#contracts';
import { api, credentials } from './api.js';

/** The token is in local storage. A cookie would also be sent to every other port of this host. */
const KEY = 'hookline.credentials';

function load(): void {
  credentials.set(parseJsonObject(localStorage.getItem(KEY) ?? '') ?? {});
}

load();
// Another tab has signed in or out.
addEventListener('storage', ({ key }) => {
  if (key === KEY) load();
});

/** `code` is a link's code, a named token or the admin token. The browser keeps only the token that it gets back. */
export async function signIn(code: string, user: string | undefined): Promise<void> {
  try {
    const { token, name, can } = await api.signIn(code);
    localStorage.setItem(
      KEY,
      JSON.stringify(name === undefined ? { token, user } : { token, user: name, can }),
    );
    load();
  } catch (error) {
    credentials.set({ ...credentials.get(), refusal: messageOf(error) });
  }
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  load();
}

export async function signInFromLink(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  const code = given.get('code');
  if (code === null) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  await signIn(code, given.get('user') ?? undefined);
}
