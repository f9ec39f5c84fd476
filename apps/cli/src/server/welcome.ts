import { currentUser, ensureAdminToken, SignInTokens } from '#workspace';
import type { Settings, Workspace } from '#workspace';

/** The link is as good as a password, so this text is never logged. */
export function welcome(
  url: string,
  { cluster }: { cluster?: boolean },
  settings: Settings,
  workspace: Workspace,
  advice: string,
): { text: string; dashboard: string } {
  const store = settings.databaseUrl === undefined ? 'embedded store' : 'PostgreSQL';
  const bus = settings.natsUrl === undefined ? 'in-process bus' : 'NATS';
  const how = cluster ? 'a process for each service, PostgreSQL, NATS' : `${store}, ${bus}`;
  const signInTokens = new SignInTokens(settings.adminToken ?? ensureAdminToken(workspace));
  const dashboard = signInTokens.link(url, currentUser());
  return { text: `Hookline is ready at ${url} (${how}). ${advice}\nDashboard: ${dashboard}`, dashboard };
}
