import {
  hashKey,
  type InfiniteData,
  QueryCache,
  QueryClient,
  useInfiniteQuery,
  useIsMutating,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useMemo, useRef } from 'react';
import { toast } from '../ui/toast.js';
import { withoutAsking } from '../ui/unsaved.js';
import { type Answer, call, edits, hasStatus, type Init, type PathOf } from './client.js';

/** A button stays busy this long, so that a hasty second click neither repeats its action nor undoes it. */
const MIN_BUSY_MS = 400;
/** An action waits this long at most for the page to be read again. */
const MAX_REFRESH_MS = 2000;

/** Asks for the largest page that the API gives, for a list that is needed whole. */
export const MAX_PAGE = { query: { limit: 1000 } };

/** It has been deleted, or the key may no longer see it. */
const isGone = (error: unknown): boolean => hasStatus(error, 403, 404);

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    // The rest of the page is likely to be about the same thing.
    onError(error, failed): void {
      if (isGone(error) && failed.state.data !== undefined)
        void queryClient.invalidateQueries({ predicate: (each) => each !== failed && !each.state.error });
    },
  }),
  defaultOptions: {
    queries: {
      // Nothing is kept of a page that was left: it may be changed or erased before the user comes back.
      gcTime: 0,
      // Sharing would copy objects, and a copy has lost its exact text.
      structuralSharing: false,
      // Hookline is often on this very machine, so being offline says nothing.
      networkMode: 'always',
      retry: (failures, error): boolean => failures < 1 && hasStatus(error, 0, 503),
    },
    mutations: { networkMode: 'always' },
  },
});

export interface ReadOptions<Data = never> {
  enabled?: boolean;
  /** Reads again this often while the tab is in view. `useGet` also takes a function of what was last read. */
  everyMs?: number | false | ([Data] extends [never] ? never : (data: Data) => number | false);
}

type Parameters<P extends PathOf<'get'>> = NonNullable<Init<'get', P>> extends { params?: infer Given } ? Given : never;
type ItemOf<Page> = Page extends { items: (infer Item)[] } ? Item : never;

const read = call as (method: 'get', path: string, init: object) => Promise<unknown>;

/** Nothing is read again by the clock during a change, which may be its deletion. */
function useIsChanging(): boolean {
  return useIsMutating() > 0;
}

/** A page that was hidden, as during a new sign-in, keeps what it showed until that has been read again. */
function isSameQuery(last: { queryHash: string } | undefined, key: unknown[]): boolean {
  return last?.queryHash === hashKey(key);
}

export function useGet<P extends PathOf<'get'>>(
  path: P,
  params?: Parameters<P>,
  { enabled, everyMs }: ReadOptions<Answer<'get', P>> = {},
): UseQueryResult<Answer<'get', P>> {
  const isChanging = useIsChanging();
  const query = useQuery<Answer<'get', P>>({
    queryKey: [path, params],
    placeholderData: (shown, last) => (isSameQuery(last, [path, params]) ? shown : undefined),
    queryFn: ({ signal }) => read('get', path, { params, signal }) as Promise<Answer<'get', P>>,
    enabled,
    refetchInterval: ({ state: { data, error } }) =>
      !isChanging &&
      !(data !== undefined && isGone(error)) &&
      (typeof everyMs === 'function' ? data !== undefined && everyMs(data) : everyMs),
  });
  return isGone(query.error) ? ({ ...query, data: undefined } as typeof query) : query;
}

export interface Pages<Item> {
  /** Undefined until the first page has come. */
  items: Item[] | undefined;
  error: Error | null;
  refetch: () => unknown;
  /** Set while there is another page. */
  more?: () => unknown;
  isFetchingMore?: boolean;
}

export function usePages<P extends PathOf<'get'>>(
  path: P,
  params?: Parameters<P>,
  { enabled, everyMs }: ReadOptions = {},
): Pages<ItemOf<Answer<'get', P>>> {
  type Page = { items: ItemOf<Answer<'get', P>>[]; nextCursor?: string | null };
  const given = (params ?? {}) as { query?: object };
  const isChanging = useIsChanging();
  const query = useInfiniteQuery<Page, Error, InfiniteData<Page>, unknown[], string | undefined>({
    queryKey: [path, params, 'pages'],
    placeholderData: (shown, last) => (isSameQuery(last, [path, params, 'pages']) ? shown : undefined),
    queryFn: ({ signal, pageParam: cursor }) =>
      read('get', path, { params: { ...given, query: { ...given.query, cursor } }, signal }) as Promise<Page>,
    initialPageParam: undefined,
    getNextPageParam: (page) => page.nextCursor,
    enabled,
    refetchInterval: ({ state }) => !isChanging && !isGone(state.error) && everyMs,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items), [query.data]);
  const { error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage: isFetchingMore } = query;
  if (isGone(error)) return { items: undefined, error, refetch };
  return { items, error, refetch, more: hasNextPage ? (): unknown => fetchNextPage() : undefined, isFetchingMore };
}

export interface ActionOptions<Result, Input> {
  /** Said when it has worked. */
  done?: string | ((result: Result, input: Input) => string);
  onDone?: (result: Result, input: Input) => unknown;
  /** The caller shows `error` itself, as a form does. */
  quiet?: boolean;
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Reads again whatever is on the page. */
function refresh(hasLeft = false): Promise<void> {
  // A page that is left because its subject is gone is still drawn for a moment, and must not ask for it again.
  const isOfOne = ([, params]: readonly unknown[]): boolean => 'path' in Object(params);
  const reading = queryClient.invalidateQueries({ predicate: ({ queryKey }) => !(hasLeft && isOfOne(queryKey)) });
  return Promise.race([reading, pause(MAX_REFRESH_MS)]);
}

async function perform<Result, Input>(
  act: (input: Input) => Promise<Result>,
  input: Input,
  { done, onDone, quiet }: ActionOptions<Result, Input>,
): Promise<Result> {
  const savedBefore = edits.saved;
  const [result] = await Promise.all([act(input), quiet || pause(MIN_BUSY_MS)]);
  const isEdit = edits.saved > savedBefore;
  // By the time that an edit is said to be saved, the page shows it.
  if (isEdit) await refresh();
  if (done) toast(typeof done === 'string' ? done : done(result, input));
  const page = location.pathname;
  await withoutAsking(() => onDone?.(result, input));
  if (isEdit) return result;
  const refreshing = refresh(location.pathname !== page);
  if (!quiet) await refreshing;
  return result;
}

/** A change. Asked for again while it is under way, it is still made once. The page is read again after it. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  options: ActionOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  // `isPending` reaches a button only with the next drawing, which a second click can beat.
  const running = useRef<Promise<Result>>(undefined);
  const mutation = useMutation({
    mutationFn: (input: Input) => perform(act, input, options),
    async onError(error) {
      // Such a refusal means that the page is behind the server.
      if (hasStatus(error, 404, 409, 412)) await refresh();
      if (!options.quiet) toast(error.message, 'danger');
    },
  });
  const mutateAsync: typeof mutation.mutateAsync = (...given) =>
    (running.current ??= mutation.mutateAsync(...given).finally(() => (running.current = undefined)));
  return { ...mutation, mutateAsync, mutate: (...given) => void mutateAsync(...given).catch(() => {}) };
}
