import { useMutation } from '@tanstack/react-query';
import type { UseMutationResult } from '@tanstack/react-query';
import { refreshNow } from '../connection/live.js';
import { showNotice } from './notice.js';

/** A mutation that refreshes the view when it succeeds, and shows a message only when it is refused. */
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
