import {
  QueryClient,
  useInfiniteQuery,
  useIsMutating,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useMemo } from 'react';
import { toast } from '../ui/toast.js';
import { type Answer, ApiError, call, type Init, type PathOf } from './client.js';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Sharing would copy objects, and a copy has lost its exact text.
      structuralSharing: false,
      // Hookline is often on this very machine, so being offline says nothing.
      networkMode: 'always',
      retry: (failures, error): boolean => failures < 1 && error instanceof ApiError && [0, 503].includes(error.status),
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

export function useGet<P extends PathOf<'get'>>(
  path: P,
  params?: Parameters<P>,
  { enabled, everyMs }: ReadOptions<Answer<'get', P>> = {},
): UseQueryResult<Answer<'get', P>> {
  const isChanging = useIsChanging();
  return useQuery({
    queryKey: [path, params],
    queryFn: ({ signal }) => read('get', path, { params, signal }) as Promise<Answer<'get', P>>,
    enabled,
    refetchInterval: ({ state: { data } }) =>
      !isChanging && (typeof everyMs === 'function' ? data !== undefined && everyMs(data) : everyMs),
  });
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
  const query = useInfiniteQuery({
    queryKey: [path, params, 'pages'],
    queryFn: ({ signal, pageParam: cursor }) =>
      read('get', path, { params: { ...given, query: { ...given.query, cursor } }, signal }) as Promise<Page>,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    enabled,
    refetchInterval: !isChanging && everyMs,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items), [query.data]);
  const { error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage: isFetchingMore } = query;
  return { items, error, refetch, more: hasNextPage ? (): unknown => fetchNextPage() : undefined, isFetchingMore };
}

export interface ActionOptions<Result, Input> {
  /** Said when it has worked. */
  done?: string | ((result: Result, input: Input) => string);
  onDone?: (result: Result, input: Input) => unknown;
  /** The caller shows `error` itself, as a form does. */
  quiet?: boolean;
}

/** A change. Whatever is on the page is read again after it. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
  { done, onDone, quiet }: ActionOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: (input) => act(input),
    async onSuccess(result, input) {
      if (done) toast(typeof done === 'string' ? done : done(result, input));
      const page = location.pathname;
      await onDone?.(result, input);
      // A page that is left because its subject is gone is still drawn for a moment, and must not ask for it again.
      const hasLeft = location.pathname !== page;
      const isOfOne = ([, params]: readonly unknown[]): boolean => 'path' in Object(params);
      void queryClient.invalidateQueries({ predicate: ({ queryKey }) => !(hasLeft && isOfOne(queryKey)) });
    },
    onError(error) {
      if (!quiet) toast(error.message, 'danger');
    },
  });
}
