import { SquareMousePointer } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePicked } from '../devtools/picked-element.ts';

/** In DevTools: the element that goes with the next message. */
export function PickedLine(): ReactNode {
  const { picked } = usePicked();
  if (!picked) return null;
  return (
    <p className="inline quiet small" title="It goes to the model with your message, masked.">
      <SquareMousePointer role="img" aria-label="Selected in Elements" />
      <code className="truncate">{picked.label}</code>
    </p>
  );
}
