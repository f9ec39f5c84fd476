import type { MouseEvent, ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from './page.js';
import './table.css';

export interface Column<Item> {
  cell: (item: Item) => ReactNode;
  /** In pixels. Columns with none share what is left. */
  width?: number;
  kind?: 'figure' | 'wraps';
}

interface TableProps<Item> {
  items: Item[];
  keyOf: (item: Item, index: number) => string | number;
  columns: Record<string, Column<Item> | false>;
  empty: string;
}

const LEAST_WIDTH = 120;

export function Table<Item>({ items, keyOf, columns, empty }: TableProps<Item>): ReactNode {
  if (items.length === 0) return <Empty>{empty}</Empty>;
  const shown = Object.entries(columns).flatMap(([name, column]) => (column ? { name, ...column } : []));
  // A table with no link in it can be scrolled by keyboard only if it takes the focus itself.
  return (
    <div className="scrolls" tabIndex={0}>
      <table style={{ minWidth: shown.reduce((sum, { width = LEAST_WIDTH }) => sum + width, 0) }}>
        <thead>
          <tr>
            {shown.map(({ name, width, kind }) => (
              <th key={name} className={kind} style={{ width }}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, index) => (
            <tr key={keyOf(item, index)} onClick={openRow}>
              {shown.map(({ name, cell, kind }) => (
                <td key={name} className={kind} onPointerEnter={showIfCut}>
                  {cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function RowLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  return (
    <Link className="opens" to={to}>
      {children}
    </Link>
  );
}

function openRow({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  const isElsewhere =
    (target as Element).closest('a, button, dialog') !== null || getSelection()?.type === 'Range';
  if (!isElsewhere) currentTarget.querySelector<HTMLElement>('.opens')?.click();
}

function showIfCut({ currentTarget: cell }: MouseEvent<HTMLElement>): void {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.textContent : '';
}
