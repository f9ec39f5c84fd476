import { callTo } from '#sdk/call';
import { Api, connection } from './api.js';

const RETRY_MS = 1000;
/** The server writes something every 15 s, so a longer silence means that the connection is lost. */
const SILENCE_MS = 35_000;

export function onReconnect(react: () => void): () => void {
  return connection.follow(() => {
    if (connection.get() === 'live') react();
  });
}

/** Events are not parsed: views query the API again, so the page's cost does not grow with the event rate. */
export async function followStream(onNews: () => void, stopped: AbortSignal): Promise<void> {
  for (;;) {
    await listen(onNews, stopped).catch(() => undefined);
    if (stopped.aborted) return;
    connection.set('lost');
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function listen(onNews: () => void, stopped: AbortSignal): Promise<void> {
  const silent = new AbortController();
  const wait = (): number => window.setTimeout(silent.abort.bind(silent), SILENCE_MS);
  let timer = wait();
  const api = new Api(AbortSignal.any([stopped, silent.signal]));
  const reader = (await api.open(callTo('GET /v1/events/stream', {}))).getReader();
  connection.set('live');
  while (!(await reader.read()).done) {
    clearTimeout(timer);
    timer = wait();
    onNews();
  }
}
