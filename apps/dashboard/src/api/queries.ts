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

/** The resource has been deleted, or the key has lost access to it. */
const isGone = (error: unknown): boolean => hasStatus(error, 403, 404);

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    // When a resource that was shown is gone, the page's other queries are probably about it too, so refetch them.
    onError(error, failed): void {
      if (isGone(error) && failed.state.data !== undefined)
        void queryClient.invalidateQueries({ predicate: (each) => each !== failed && !each.state.error });
    },
  }),
  defaultOptions: {
    queries: {
      // Nothing is cached after the user leaves a page, since its data may be changed or erased before they return.
      gcTime: 0,
      // Structural sharing copies objects, and `exactText` knows only the originals.
      structuralSharing: false,
      // Hookline often runs on the same machine, so it may be reachable while the browser is offline.
      networkMode: 'always',
      retry: (failures, error): boolean => failures < 1 && hasStatus(error, 0, 503),
    },
    mutations: { networkMode: 'always' },
  },
});

export interface ReadOptions<Data = never> {
  enabled?: boolean;
  /** For `useGet`: the answer does not change by itself, so coming back to the tab does not read it again. */
  isFixed?: boolean;
  /** The polling interval while the tab is visible. `useGet` also takes a function of the latest data. */
  everyMs?: number | false | ([Data] extends [never] ? never : (data: Data) => number | false);
}

type GetParameters<P extends PathOf<'get'>> =
  NonNullable<Init<'get', P>> extends { params?: infer Given } ? Given : never;
type ItemOf<Page> = Page extends { items: (infer Item)[] } ? Item : never;

const read = call as (method: 'get', path: string, init: object) => Promise<unknown>;

/** Polling pauses during a mutation, which may be deleting the very resource that is polled. */
function useIsChanging(): boolean {
  return useIsMutating() > 0;
}

/** Lets a page that was hidden, as during a new sign-in, keep showing its old data until the refetch ends. */
function isSameQuery(last: { queryHash: string } | undefined, key: unknown[]): boolean {
  return last?.queryHash === hashKey(key);
}

export function useGet<P extends PathOf<'get'>>(
  path: P,
  params?: GetParameters<P>,
  { enabled, everyMs, isFixed }: ReadOptions<Answer<'get', P>> = {},
): UseQueryResult<Answer<'get', P>> {
  const isChanging = useIsChanging();
  const query = useQuery<Answer<'get', P>>({
    queryKey: [path, params],
    placeholderData: (shown, last) => (isSameQuery(last, [path, params]) ? shown : undefined),
    queryFn: ({ signal }) => read('get', path, { params, signal }) as Promise<Answer<'get', P>>,
    enabled,
    refetchOnWindowFocus: !isFixed,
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
  params?: GetParameters<P>,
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
  /** The toast to show on success. */
  done?: string | ((result: Result, input: Input) => string);
  onDone?: (result: Result, input: Input) => unknown;
  /** The caller shows `error` itself, as a form does. */
  quiet?: boolean;
}

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** The portal has its page in the fragment. */
const currentPage = (): string => location.pathname + location.hash;

/** Refetches every query on the page. */
function refetchPage(hasLeft = false): Promise<void> {
  // After a deletion navigates away, the old page stays mounted for a moment, and must not refetch what was deleted.
  const hasPathParameter = ([, params]: readonly unknown[]): boolean => 'path' in Object(params);
  const reading = queryClient.invalidateQueries({
    predicate: ({ queryKey }) => !(hasLeft && hasPathParameter(queryKey)),
  });
  return Promise.race([reading, sleep(MAX_REFRESH_MS)]);
}

async function runAction<Result, Input>(
  act: (input: Input) => Promise<Result>,
  input: Input,
  { done, onDone, quiet }: ActionOptions<Result, Input>,
): Promise<Result> {
  const savedBefore = edits.saved;
  const [result] = await Promise.all([act(input), quiet || sleep(MIN_BUSY_MS)]);
  const isEdit = edits.saved > savedBefore;
  // Refetch before the toast, so that the page shows an edit by the time it is announced as saved.
  if (isEdit) await refetchPage();
  if (done) toast(typeof done === 'string' ? done : done(result, input));
  const page = currentPage();
  await withoutAsking(() => onDone?.(result, input));
  if (isEdit) return result;
  const refreshing = refetchPage(currentPage() !== page);
  if (!quiet) await refreshing;
  return result;
}

/** A mutation that ignores further calls while it is running, and refetches the page's queries afterwards. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  options: ActionOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  // `isPending` disables a button only at the next render, and a second click can come before that.
  const running = useRef<Promise<Result>>(undefined);
  const mutation = useMutation({
    mutationFn: (input: Input) => runAction(act, input, options),
    async onError(error) {
      // These statuses mean that the page's data is stale.
      if (hasStatus(error, 404, 409, 412)) await refetchPage();
      if (!options.quiet) toast(error.message, 'danger');
    },
  });
  const mutateAsync: typeof mutation.mutateAsync = (...given) =>
    (running.current ??= mutation.mutateAsync(...given).finally(() => (running.current = undefined)));
  return { ...mutation, mutateAsync, mutate: (...given) => void mutateAsync(...given).catch(() => {}) };
}
