import type { Claim } from '#contracts';

/**
 * The latest claim on an execution or session. A `lapsed` claim has lost its lease, but its worker may
 * only be cut off, so its result still counts until a newer claim replaces it.
 */
export type AttemptLease = Omit<Claim, 'job'> & { state: 'running' | 'lapsed' | 'settled' };
