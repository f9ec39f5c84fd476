import { Keyboard } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { createKeybindingsHandler } from 'tinykeys';
import { CloseButton, Dialog } from '../parts/dialog.js';
import { DetailList } from '../parts/page.js';
import { SECTIONS } from './sections.js';

export function Shortcuts(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const navigate = useNavigate();

  useEffect(() => {
    const handle = createKeybindingsHandler({
      ...Object.fromEntries(SECTIONS.map(({ key, to }) => [`g ${key}`, () => void navigate(to)])),
      j: () => {
        moveFocus(1);
      },
      k: () => {
        moveFocus(-1);
      },
      '/': (event) => {
        event.preventDefault();
        document.querySelector<HTMLElement>('main input[type=search]')?.focus();
      },
      'Shift+?': () => {
        setOpen(true);
      },
    });
    const unlessTyping = (event: KeyboardEvent): void => {
      const [target] = event.composedPath();
      if (target instanceof Element && !target.closest('input, textarea, select, dialog, [contenteditable]'))
        handle(event);
    };
    addEventListener('keydown', unlessTyping);
    return () => {
      removeEventListener('keydown', unlessTyping);
    };
  }, [navigate]);

  return (
    <>
      <button
        className="quiet"
        title="Keyboard shortcuts"
        onClick={() => {
          setOpen(true);
        }}
      >
        <Keyboard />
      </button>
      {isOpen && (
        <Dialog
          title="Keyboard shortcuts"
          onClose={() => {
            setOpen(false);
          }}
        >
          <DetailList
            of={{
              ...Object.fromEntries(
                SECTIONS.map(({ name, key }) => [
                  name,
                  <>
                    <kbd>g</kbd> <kbd>{key}</kbd>
                  </>,
                ]),
              ),
              'Next, previous row': (
                <>
                  <kbd>j</kbd> <kbd>k</kbd>
                </>
              ),
              'Open the row': <kbd>Enter</kbd>,
              Filter: <kbd>/</kbd>,
              'This list': <kbd>?</kbd>,
            }}
          />
          <footer className="row">
            <CloseButton>Close</CloseButton>
          </footer>
        </Dialog>
      )}
    </>
  );
}

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('.opens')];
  rows[Math.max(rows.indexOf(document.activeElement as HTMLElement) + step, 0)]?.focus();
}
