import { type ReactNode, useMemo } from 'react';
import { renderSVG } from 'uqr';

export function Qr({ text, alt }: { text: string; alt: string }): ReactNode {
  const picture = useMemo(() => renderSVG(text, { ecc: 'M', border: 4 }), [text]);
  return <img src={`data:image/svg+xml,${encodeURIComponent(picture)}`} alt={alt} />;
}
