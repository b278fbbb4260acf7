import { expect, test } from 'vitest';
import { useBrowser } from '../rig/tools.ts';

const rig = useBrowser();
const HEX = 'aebf2c75958d490e79224f44667e6e3fbdf509a6';

test('a token under the notice that it was made is masked, and a commit’s hash is not', async () => {
  const commit = await rig.open(`<h1>Fix the build</h1><p>${HEX}</p>`);
  expect(await commit.call('snapshot')).toContain(HEX);

  const token = await rig.open(`<div><p>Your new token has been generated. Copy it now as it will
    not be shown again.</p></div><div><p>${HEX}</p></div><h4>Manage tokens</h4>`);
  const map = await token.call('snapshot');
  expect(map).not.toContain(HEX);
  expect(map).toContain('[SECRET_1]');
});

test('in an editor, a label speaks for the value under it, past a blank line', async () => {
  const { call } = await rig.open(`<div contenteditable role="textbox" aria-label="Notes">
    <div>Password:</div><div><br></div><div>granite-Fox19</div>
    <div>Colour:</div><div><br></div><div>granite-Grey7</div></div>`);
  const map = await call('snapshot');
  expect(map).not.toContain('Fox19');
  expect(map).toContain('granite-Grey7');
});
