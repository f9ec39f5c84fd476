import type { ReactNode } from 'react';
import { Link } from 'react-router';

export function LinkList({ ids, to }: { ids: string[]; to: (id: string) => string }): ReactNode {
  return (
    <span className="row">
      {ids.map((id) => (
        <Link key={id} to={to(id)}>
          {id}
        </Link>
      ))}
    </span>
  );
}
