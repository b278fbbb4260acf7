import type { vaultCommands } from '@chaperone/core';
import type { Area, EngineParts } from '../area.ts';

export function vaultArea({ vault }: EngineParts): Area<typeof vaultCommands> {
  return {
    handlers: {
      'vault.status': () => vault.status(),
      'vault.unlock': ({ passphrase }) => vault.unlock(passphrase),
      'vault.lock': () => vault.lock(),
      'vault.list': () => vault.list(),
      'vault.reveal': ({ id }) => vault.reveal(id),
      'vault.save': ({ id, entry }) => vault.save(entry, id),
      'vault.remove': ({ id }) => vault.remove(id),
      'vault.aboutYou': () => vault.aboutYou(),
      'vault.maskingGap': async () => ({ gap: (await vault.ownValues()).gap }),
      'vault.saveAboutYou': (aboutYou) => vault.saveAboutYou(aboutYou),
      'vault.import': ({ file, preview }) => vault.importCsv(file, { preview }),
      'vault.backup': ({ file, passphrase }) => vault.backUp(file, passphrase),
      'vault.restore': ({ file, passphrase }) => vault.restore(file, passphrase),
      'vault.repair': () => vault.repair(),
      'vault.setAside': () => vault.setAside(),
    },
    close: () => vault.close(),
  };
}
