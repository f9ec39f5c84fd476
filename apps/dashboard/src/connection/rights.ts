import { TOKEN_LEVELS } from '#contracts';
import type { TokenLevel } from '#contracts';
import { credentials } from './api.js';
import { useStore } from './store.js';

export function useHasRights(needed: TokenLevel): boolean {
  const { can = 'admin' } = useStore(credentials);
  return TOKEN_LEVELS.indexOf(can) >= TOKEN_LEVELS.indexOf(needed);
}
