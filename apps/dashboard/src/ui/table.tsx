import type { MouseEvent, ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import type { Pages } from '../api/queries.js';
import { Button } from './button.js';
import { Card, type CardProps } from './layout.js';
import { Loaded } from './states.js';

export interface Column<Item> {
  title: string;
  cell: (item: Item) => ReactNode;
  /** Takes the spare width, and is truncated to one line. */
  grow?: boolean;
  right?: boolean;
  /** On a phone, where the table has no header row, the cell is shown with its title. */
  secondary?: boolean;
  /** The title is for screen readers alone. */
  hideTitle?: boolean;
}

interface TableProps<Item> {
  label: string;
  items: readonly Item[];
  columns: Column<Item>[];
  /** Makes the first column a link, and the whole row follow it. */
  to?: (item: Item) => string;
  keyOf?: (item: Item) => string;
}

const itemId = (item: unknown): string => (item as { id: string }).id;

/** Gives a truncated cell its full text as a tooltip. */
function setOverflowTooltip({ currentTarget: cell }: MouseEvent<HTMLElement>): void {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.innerText : '';
}

export function Table<Item>({ label, items, columns, to, keyOf = itemId }: TableProps<Item>): ReactNode {
  const navigate = useNavigate();
  const follow = (event: MouseEvent, path: string): void => {
    const onControl = (event.target as Element).closest('a, button, input, label, select, dialog');
    if (!onControl && !getSelection()?.toString()) void navigate(path);
  };
  const marks = ({ title, grow, right, secondary, hideTitle }: Column<Item>): object => ({
    'data-grow': grow,
    'data-right': right,
    'data-minor': secondary,
    'data-title': hideTitle ? undefined : title,
  });
  return (
    <div className="table" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" {...marks(column)}>
                <span className={column.hideTitle ? 'hidden-visually' : undefined}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item) => (
            <tr key={keyOf(item)} data-link={to && true} onClick={to && ((event): void => follow(event, to(item)))}>
              {columns.map((column, at) => (
                <td key={column.title} {...marks(column)} onMouseEnter={setOverflowTooltip}>
                  {to && at === 0 ? <Link to={to(item)}>{column.cell(item)}</Link> : column.cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedProps<Item> {
  pages: Pages<Item>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A list in each of its states: loading, failed, empty and full. */
export function Paged<Item>({ pages, empty, children }: PagedProps<Item>): ReactNode {
  const { items: data, error, refetch, more, isFetchingMore } = pages;
  return (
    <Loaded query={{ data, error, refetch }}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : empty}
          {more && (
            <div className="more">
              <Button busy={isFetchingMore} onClick={more}>
                Show more
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

type PagedTableProps<Item> = Omit<TableProps<Item>, 'items'> & Omit<PagedProps<Item>, 'children'>;

export function PagedTable<Item>({ pages, empty, ...table }: PagedTableProps<Item>): ReactNode {
  return (
    <Paged pages={pages} empty={empty}>
      {(items) => <Table items={items} {...table} />}
    </Paged>
  );
}

type TableCardProps<Item> = PagedTableProps<Item> & Pick<CardProps, 'title' | 'description' | 'actions'>;

export function TableCard<Item>({ title, description, actions, ...table }: TableCardProps<Item>): ReactNode {
  return (
    <Card flush title={title} description={description} actions={actions}>
      <PagedTable {...table} />
    </Card>
  );
}
