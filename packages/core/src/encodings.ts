function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

/** A file as editors save it: UTF-8, UTF-16 or, from Excel on a Western Windows, Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // Streaming avoids a shortcut in some versions of Node, which reads € and curly quotes as Latin-1.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
}
