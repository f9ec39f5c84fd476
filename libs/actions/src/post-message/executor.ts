import { implement } from '#engine/worker';
import { postMessage } from './definition.js';

export const postMessageExecutor = implement(postMessage, async ({ target, ...message }, attempt) => {
  const { messageId } = await attempt.api(({ messages }, once) => messages.post(target, message, once));
  return { messageId };
});
