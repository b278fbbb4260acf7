import AdmZip from 'adm-zip';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { zipExtension } from './extension-zip.mjs';

test('the zip has the manifest at its top, without the key that a store refuses', () => {
  const root = mkdtempSync(path.join(tmpdir(), 'chaperone-zip-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(path.join(root, 'built/assets'), { recursive: true });
  writeFileSync(path.join(root, 'built/manifest.json'), '{ "name": "A", "key": "k" }');
  writeFileSync(path.join(root, 'built/assets/a.js'), 'a');
  zipExtension(path.join(root, 'built'), path.join(root, 'release/a.zip'));
  const zip = new AdmZip(path.join(root, 'release/a.zip'));
  expect(JSON.parse(zip.readAsText('manifest.json'))).toEqual({ name: 'A' });
  expect(zip.readAsText('assets/a.js')).toBe('a');
});
