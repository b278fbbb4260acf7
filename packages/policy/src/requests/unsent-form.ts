// Some apps send each entry to their server as it is made, long before the form's button is pressed.
import { unaccentedText } from '@chaperone/core';
import { SAVES } from '../wording.ts';
import type { Detail, RequestEvidence } from './detail.ts';
import { mayOnlyRead, namesAnItem } from './names.ts';

/** The button that is still to be pressed. A request that calls itself a write is an autosave, and no mere entry. */
export function buttonToCome(evidence: RequestEvidence): string | undefined {
  const { element, request, classes, changed, stateChanges } = evidence;
  const button = element?.page?.nextButton;
  const isEntry = changed.some(
    ({ ref, type }) => ref === element?.ref && !/checkbox|switch/.test(type),
  );
  if (!button || !request || !isEntry || stateChanges || classes.length > 0) return undefined;
  const isBare =
    request.method === 'MESSAGE' ||
    (!request.loads && mayOnlyRead(request) && !namesAnItem(request));
  return isBare && SAVES.test(unaccentedText(button)) ? button : undefined;
}

export function unsentFormOf(evidence: RequestEvidence): Detail[] {
  const button = buttonToCome(evidence);
  if (!button) return [];
  return [
    { label: 'Not pressed yet', value: button },
    {
      label: 'Why it asks',
      value: 'the page sends each entry as it is made, and the site may keep it',
    },
  ];
}
