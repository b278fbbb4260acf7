import root from '../../package.json' with { type: 'json' };
import identity from '../../resources/extension-key.json' with { type: 'json' };

// Pictures come only as data, and nothing may be fetched: the native port is the one way out.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** It has no debugger, host permission, content script or web-accessible file: it drives no page. */
export const manifest: chrome.runtime.ManifestV3 = {
  manifest_version: 3,
  name: 'Chaperone',
  description: 'Ask about this page and approve risky steps, beside it. Needs the Chaperone app.',
  // Chrome takes only numbers here.
  version: root.version.replace(/[-+].*/, ''),
  // A public key, which fixes the id that the native host accepts.
  key: identity.key,
  minimum_chrome_version: '130',
  permissions: ['contextMenus', 'nativeMessaging', 'sidePanel', 'storage', 'tabGroups', 'tabs'],
  // Without this, any other extension could send it messages.
  externally_connectable: { ids: [] },
  incognito: 'not_allowed',
  content_security_policy: { extension_pages: CONTENT_SECURITY_POLICY },
  background: { service_worker: 'worker.js', type: 'module' },
  side_panel: { default_path: 'panel.html' },
  devtools_page: 'devtools.html',
  icons: { 16: 'icon-16.png', 32: 'icon-32.png', 128: 'icon-128.png' },
  action: { default_title: 'Chaperone' },
  commands: { _execute_action: { suggested_key: { default: 'Alt+Shift+K' } } },
};
