import { useMutation } from '@tanstack/react-query';
import type { UseMutationResult } from '@tanstack/react-query';
import { refreshNow } from '../connection/live.js';
import { showNotice } from './notice.js';

/** A change whose effect is its own confirmation: the view is refreshed, and only a refusal is told. */
export function useChange<Answer, Input = void>(
  run: (input: Input) => Promise<Answer>,
): UseMutationResult<Answer, Error, Input> {
  return useMutation({
    mutationFn: run,
    onSuccess: refreshNow,
    onError: ({ message }) => {
      showNotice('bad', message);
    },
  });
}
