// The files that go into and out of a tab, downloads aside.
import { ChaperoneError } from '@chaperone/core';
import { placementOf } from '../capture/placement.ts';
import { ignoreUnanswered } from '../cdp/connection.ts';
import type { Frame } from './frames.ts';
import type { FileChooser, Tab } from './tab.ts';

const LARGEST_PDF = 50 * 1024 * 1024;
const SLOW = { ms: 60_000 };

/** The tab itself if it shows a PDF, else its frames, embeds and objects that do. */
export function shownPdfs(tab: Tab): Frame[] {
  const isPdf = (frame: Frame | undefined): boolean => frame?.mimeType === 'application/pdf';
  // Chrome's viewer has frames of its own, one of them with the same PDF.
  const isInViewer = ({ parent }: Frame): boolean =>
    !!parent && (isPdf(parent) || isInViewer(parent));
  return tab.frames
    .all()
    .filter((frame) => isPdf(frame) && !isInViewer(frame) && !frame.failed)
    .filter(({ sourceUrl }) => !tab.guard.policy.blockedBecause(sourceUrl));
}

/** False for a frame that the page has hidden. */
export async function isDrawn(frame: Frame): Promise<boolean> {
  return (await placementOf(frame).catch(ignoreUnanswered)) !== undefined;
}

export async function pdfBytes(frame: Frame): Promise<Uint8Array> {
  const world = await frame.world();
  const base64 = await world.call('ownBytes', LARGEST_PDF).catch(ignoreUnanswered);
  const bytes = new Uint8Array(Buffer.from(base64 ?? '', 'base64'));
  if (bytes.length > 0) return bytes;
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
  const { main } = tab.frames;
  return shownPdfs(tab).includes(main) ? pdfBytes(main) : printed();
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
