import { hasCode } from '@chaperone/core';
import { app, protocol, session, type Session } from 'electron';
import { readFile } from 'node:fs/promises';
import path from 'node:path';

const SCHEME = 'app';
export const WINDOW_URL = `${SCHEME}://chaperone/`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Call before the app is ready. */
export function hardenApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true } },
  ]);
  app.on('session-created', lockDown);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

function lockDown(created: Session): void {
  created.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  created.setPermissionCheckHandler(() => false);
  // Spell checking downloads its dictionaries from Google.
  created.setSpellCheckerLanguages([]);
  created.setSpellCheckerEnabled(false);
  created.on('will-download', (event) => event.preventDefault());
  // Only the engine uses the network, and its requests belong to no session.
  created.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith(WINDOW_URL) && !url.startsWith('devtools:') }),
  );
}

/** A session that serves the window's own files. It lives in memory, as the window shows raw data. */
export function createWindowSession(folder: string): Session {
  const created = session.fromPartition('window', { cache: false });
  created.protocol.handle(SCHEME, async (request) => {
    // The URL parser has already resolved dot segments, and escapes are left as they are.
    const { pathname } = new URL(request.url);
    const file = path.join(folder, pathname === '/' ? 'index.html' : pathname);
    const headers = {
      'content-type': MEDIA_TYPES[path.extname(file)] ?? 'application/octet-stream',
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
    };
    try {
      return new Response(new Uint8Array(await readFile(file)), { headers });
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'EISDIR')) return new Response(null, { status: 404 });
      throw error;
    }
  });
  return created;
}
