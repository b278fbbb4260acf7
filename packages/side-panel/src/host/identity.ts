import { createHash } from 'node:crypto';
import { key } from '../../../../resources/extension-key.json';

/** Chrome names an extension by the hash of its public key, with the letters a to p for digits. */
export const EXTENSION_ID = createHash('sha256')
  .update(Buffer.from(key, 'base64'))
  .digest('hex')
  .slice(0, 32)
  .replaceAll(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)));

export const EXTENSION_ORIGIN = `chrome-extension://${EXTENSION_ID}/`;
