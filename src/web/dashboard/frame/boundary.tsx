import { Component, type ReactNode, Suspense } from 'react';
import { Failure, Loading } from '../ui/states.tsx';

/** Keeps the frame alive while a page's code loads, and if it fails, as it does after an upgrade. */
export class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    if (this.state.failed)
      return <Failure error={new Error('This page could not be shown.')} retry={() => location.reload()} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}
