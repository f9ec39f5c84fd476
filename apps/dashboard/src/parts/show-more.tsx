import { useState } from 'react';
import type { ReactNode } from 'react';

export function useShowMore(count: number, atFirst: number): [most: number, footer: ReactNode] {
  const [most, setMost] = useState(atFirst);
  const footer = count > most && (
    <footer>
      <button
        onClick={() => {
          setMost(most * 2);
        }}
      >
        Show more
      </button>
    </footer>
  );
  return [most, footer];
}
