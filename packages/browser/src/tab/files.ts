// The files that go into and out of a tab, downloads aside.
import { ChaperoneError } from '@chaperone/core';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { FileChooser, Tab } from './tab.ts';

const LARGEST_PDF = 50 * 1024 * 1024;
const SLOW = { ms: 60_000 };

/** The bytes of the PDF that a tab shows. Undefined when it shows something else. */
export async function pdfShown(tab: Tab): Promise<Uint8Array | undefined> {
  const world = await tab.frames.main.world();
  if (!(await world.call('overview')).isPdf) return undefined;
  const base64 = await world.call('ownBytes', LARGEST_PDF).catch(ignoreUnanswered);
  if (base64) return new Uint8Array(Buffer.from(base64, 'base64'));
  throw new ChaperoneError(
    'failed',
    'The PDF is over 50 MB, or the site would not send it twice. Take screenshots of it.',
  );
}

export async function savedPage(tab: Tab, format: 'pdf' | 'mhtml'): Promise<Uint8Array> {
  if (format === 'mhtml')
    return Buffer.from((await tab.session.send('Page.captureSnapshot', { format }, SLOW)).data);
  const printed = async (): Promise<Uint8Array> =>
    Buffer.from(
      (await tab.session.send('Page.printToPDF', { printBackground: true }, SLOW)).data,
      'base64',
    );
  return (await pdfShown(tab)) ?? printed();
}

export async function giveFiles(
  { session, backendNodeId }: FileChooser,
  files: string[],
): Promise<void> {
  if (!backendNodeId)
    throw new ChaperoneError(
      'failed',
      'This file chooser cannot be filled. Hand the tab to the person.',
    );
  await session.send('DOM.setFileInputFiles', { backendNodeId, files });
}
