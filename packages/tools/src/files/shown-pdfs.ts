import { isDrawn, pdfBytes, shownPdfs, type Tab } from '@chaperone/browser';
import { faultOf, messageOf } from '@chaperone/core';
import { safe } from '@chaperone/privacy';
import type { Call } from '../call.ts';
import { pdfText, type FileText } from './pdf-text.ts';

/** The text of the PDF that a tab is, or of those embedded in its page. */
export async function readShownPdfs(
  call: Call,
  tab: Tab,
): Promise<FileText & { isWholeTab: boolean }> {
  const { main } = tab.frames;
  const frames = shownPdfs(tab);
  if (frames.includes(main))
    return { ...(await pdfText(call, await pdfBytes(main), main.sourceUrl)), isWholeTab: true };
  const all: FileText[] = [];
  for (const frame of frames) {
    if (!(await isDrawn(frame))) continue;
    try {
      // The stricter of the two sites' levels applies, as it does to a picture.
      const url =
        call.masker.levelAt(main.sourceUrl) === 'strict' ? main.sourceUrl : frame.sourceUrl;
      const { lines, gaps } = await pdfText(call, await pdfBytes(frame), url);
      all.push({ lines: [safe``, safe`# Embedded PDF`, ...lines], gaps });
    } catch (error) {
      if (faultOf(error) === 'stopped') throw error;
      const why = await call.masker.mask(messageOf(error));
      all.push({ lines: [], gaps: [safe`(An embedded PDF was not read. ${why})`] });
    }
  }
  const lines = all.flatMap((each) => each.lines);
  return { lines, gaps: all.flatMap(({ gaps }) => gaps), isWholeTab: false };
}
