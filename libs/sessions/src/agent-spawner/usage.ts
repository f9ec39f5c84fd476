const MEASURES = ['inputTokens', 'outputTokens', 'costUsd', 'premiumRequests', 'aiCredits'] as const;

export type Usage = Partial<Record<(typeof MEASURES)[number], number>>;

/**
 * Splits what a CLI has reported into this run's `own` share, and all that has now been `counted` for its conversation.
 * A resumed CLI's `totals` include the `earlier` runs. `requests` are this run's alone, and are all that a killed run leaves.
 */
export function splitUsage(totals: Usage, requests: Usage[], earlier: Usage): { own: Usage; counted: Usage } {
  const [own, counted]: [Usage, Usage] = [{}, { ...earlier }];
  for (const measure of MEASURES) {
    const [total, before = 0] = [totals[measure], earlier[measure]];
    const parts = requests.flatMap((request) => request[measure] ?? []);
    const seen = parts.length > 0 ? parts.reduce((a, b) => a + b) : undefined;
    if (total === undefined && seen === undefined) continue;
    // A total below what was counted before shows that the CLI has lost some of the earlier runs.
    const added = total !== undefined && total >= before ? total - before : (seen ?? total);
    const share = Number(Math.max(added ?? 0, seen ?? 0).toFixed(10));
    own[measure] = share;
    counted[measure] = total || before + share;
  }
  return { own, counted };
}
