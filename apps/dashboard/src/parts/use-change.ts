import { useMutation } from '@tanstack/react-query';
import type { UseMutationResult } from '@tanstack/react-query';
import { refreshNow } from '../connection/live.js';
import { notePress } from './double-click.js';
import { showError } from './notice.js';

export function useChange<Answer, Input = void>(
  run: (input: Input) => Promise<Answer>,
): UseMutationResult<Answer, Error, Input> {
  return useMutation({
    mutationFn: run,
    onMutate: notePress,
    onSuccess: refreshNow,
    onError: showError,
  });
}
