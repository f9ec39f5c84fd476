/** A `Retry-After` header, which is seconds or a date, as milliseconds from now. */
export function retryAfter(header: string | number | null | undefined): number | undefined {
  const text = String(header).trim();
  const delay = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isFinite(delay) ? Math.max(delay, 0) : undefined;
}
