import { CircleAlert, RefreshCw } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button, Empty, Page } from '../ui/index.js';

/** An area's code could not be fetched. An upgrade gives its files new names. */
export class PagesGone extends Error {}

interface Props {
  /** When it changes, the children are tried again. */
  place?: string;
  children: ReactNode;
}

interface State {
  error?: unknown;
  place?: string;
}

export class Boundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  static getDerivedStateFromProps({ place }: Props, state: State): State | null {
    return place === state.place ? null : { place, error: undefined };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    const reload = (
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    );
    return (
      <Page title="Something went wrong">
        <div role="alert">
          {error instanceof PagesGone ? (
            <Empty title="This page could not be fetched" icon={RefreshCw} action={reload}>
              Hookline has been upgraded since this tab was opened, or cannot be reached.
            </Empty>
          ) : (
            <Empty title="This page could not be shown" icon={CircleAlert} action={reload}>
              {error instanceof Error && error.message}
            </Empty>
          )}
        </div>
      </Page>
    );
  }
}
