import { Component, type ReactNode } from 'react';
import { Failure } from '../ui/states.tsx';

/** Keeps the frame alive if a page fails, as loading its code does after an upgrade. */
export class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    if (this.state.failed)
      return <Failure error={new Error('This page could not be shown.')} retry={() => location.reload()} />;
    return this.props.children;
  }
}
