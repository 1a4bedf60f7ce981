import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Loading } from './states.tsx';

export type Load<Props> = () => Promise<{ default: ComponentType<Props> }>;

/**
 * A view whose code is fetched when it is first shown. React's `lazy` holds one back for 300 ms once it has shown a
 * fallback, and only then can it ask for its data.
 */
export function Lazy<Props extends object>({ load, props }: { load: Load<Props>; props: Props }): ReactNode {
  const [{ View, error }, setCode] = useState<{ View?: ComponentType<Props>; error?: unknown }>({});
  useEffect(() => {
    load().then(
      (module) => setCode({ View: module.default }),
      (failure) => setCode({ error: failure }),
    );
  }, [load]);
  if (error) throw error;
  return View ? <View {...props} /> : <Loading />;
}
