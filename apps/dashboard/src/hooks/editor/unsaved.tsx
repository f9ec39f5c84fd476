import type { ReactNode } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { CloseButton, Dialog } from '../../parts/dialog.js';

export function Unsaved({ isUnsaved }: { isUnsaved: () => boolean }): ReactNode {
  const blocker = useBlocker(isUnsaved);
  useBeforeUnload((event) => {
    if (isUnsaved()) event.preventDefault();
  });
  return (
    blocker.state === 'blocked' && (
      <Dialog title="Leave without saving?" onClose={blocker.reset}>
        <footer className="row">
          <CloseButton>Keep editing</CloseButton>
          <button className="danger" onClick={blocker.proceed}>
            Leave
          </button>
        </footer>
      </Dialog>
    )
  );
}
