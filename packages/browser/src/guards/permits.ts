// The last check before a command reaches a tab, so that no tool can forget to ask policy first.
import { ChaperoneError, isRecord, type Permit } from '@chaperone/core';

const GOES_SOMEWHERE = /^Page\.(?:navigate|navigateToHistoryEntry|reload|handleJavaScriptDialog)$/;
const ENTERS =
  /^Input\.(?:insertText|imeSetComposition|dispatch(?:Key|Drag|Touch)Event)$|^DOM\.setFileInputFiles$/;

function changesPage(method: string, params: unknown): boolean {
  const presses =
    method === 'Input.dispatchMouseEvent' && isRecord(params) && params.type === 'mousePressed';
  return presses || ENTERS.test(method);
}

/** Throws unless the permit covers this much. Reading, pointing and the wheel need none. */
export function requirePermit(permit: Permit | undefined, needed: 'move' | 'change'): void {
  const action = permit?.action ?? 'read';
  const onlyMoves = action === 'move' || action === 'navigate';
  if (action === 'read' || (needed === 'change' && onlyMoves)) {
    throw new ChaperoneError(
      'refused',
      'This step was not authorised to change the page, so it did nothing.',
    );
  }
}

export function checkCommand(method: string, params: unknown, permit: Permit | undefined): void {
  if (changesPage(method, params)) requirePermit(permit, 'change');
  else if (GOES_SOMEWHERE.test(method)) requirePermit(permit, 'move');
}
