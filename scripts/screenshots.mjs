// Takes the pictures in docs/images from the real app, on its tour. Needs what `npm test` sets up.
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const rig = fileURLToPath(new URL('../e2e/rig/app.ts', import.meta.url));
const app = await (await runnerImport(rig)).module.startApp();
const { window } = app;

async function save(name) {
  const devtools = await window.context().newCDPSession(window);
  const clip = await window.evaluate(() => ({
    x: 0,
    y: 0,
    width: innerWidth,
    height: innerHeight,
    scale: 1.5,
  }));
  const { data } = await devtools.send('Page.captureScreenshot', { clip });
  await writeFile(new URL(`../docs/images/${name}.png`, import.meta.url), data, 'base64');
}

try {
  await app.resize(1320, 860);
  await window.emulateMedia({ colorScheme: 'light' });
  await save('first-run');
  await window.getByRole('button', { name: 'Try it' }).click();
  await window.getByRole('button', { name: 'Approve', exact: true, disabled: false }).waitFor();
  await window.mouse.move(0, 0);
  await save('window');
} finally {
  await app.stop();
}

const panelRig = fileURLToPath(new URL('../e2e/extension/picture.ts', import.meta.url));
const { takePanelPicture } = (await runnerImport(panelRig)).module;
await takePanelPicture(fileURLToPath(new URL('../docs/images/side-panel.png', import.meta.url)));
