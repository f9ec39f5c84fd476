import { implement } from '#engine/worker';
import { emitEvent } from './definition.js';

export const emitEventExecutor = implement(emitEvent, async (event, attempt) => {
  const { id } = await attempt.api((hookline, once) => hookline.emit(event, once));
  return { eventId: id };
});
