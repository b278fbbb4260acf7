import AdmZip from 'adm-zip';
import { findCredentials } from './checks.mjs';

/** Zips the built extension for a store, which gives it an id of its own and refuses a `key`. */
export function zipExtension(folder, zipFile) {
  const found = findCredentials(folder);
  if (found.length > 0) throw new Error(`Refusing to package:\n${found.join('\n')}`);
  const zip = new AdmZip();
  zip.addLocalFolder(folder);
  const manifest = { ...JSON.parse(zip.readAsText('manifest.json')), key: undefined };
  zip.updateFile('manifest.json', Buffer.from(JSON.stringify(manifest, null, 2)));
  zip.writeZip(zipFile);
}
