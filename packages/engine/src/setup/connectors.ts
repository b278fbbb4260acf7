import { messageOf, type ConnectorSettings } from '@chaperone/core';
import type { Connection, SecretStore } from '@chaperone/mcp';
import type { Vault } from '@chaperone/vault';
import type { SettingsFile } from '../storage/settings-file.ts';

const secretIdOf = (id: string): string => `connector:${id}`;

/** The engine's connections to connectors. Each is made when a task first needs it, and then shared. */
export class Connectors {
  readonly #settings: SettingsFile;
  readonly #vault: Vault;
  readonly #open = new Map<string, Promise<Connection>>();

  constructor(settings: SettingsFile, vault: Vault) {
    this.#settings = settings;
    this.#vault = vault;
  }

  storeOf(id: string): SecretStore {
    return {
      read: () => this.#vault.providerKey(secretIdOf(id)),
      write: (secret) => this.#vault.setProviderKey(secretIdOf(id), secret),
    };
  }

  forgetSecret(id: string): Promise<void> {
    return this.#vault.setProviderKey(secretIdOf(id), undefined);
  }

  /** A connector that is down does not hold up a task that may not need it. */
  async enabled(): Promise<{ connections: Connection[]; problems: string[] }> {
    const wanted = this.#settings.current.connectors.filter(({ enabled }) => enabled);
    const outcomes = await Promise.allSettled(wanted.map((connector) => this.reach(connector)));
    return {
      connections: outcomes.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : [])),
      problems: outcomes.flatMap((one) =>
        one.status === 'rejected' ? [messageOf(one.reason)] : [],
      ),
    };
  }

  reach(connector: ConnectorSettings): Promise<Connection> {
    const reaching = Promise.allSettled([this.#open.get(connector.id)]).then(async ([earlier]) => {
      if (earlier.status === 'fulfilled' && earlier.value?.isOpen()) return earlier.value;
      const { connect } = await import('@chaperone/mcp');
      return connect(connector, this.storeOf(connector.id));
    });
    this.#open.set(connector.id, reaching);
    return reaching;
  }

  async disconnect(id: string): Promise<void> {
    const reaching = this.#open.get(id);
    this.#open.delete(id);
    const [outcome] = await Promise.allSettled([reaching]);
    if (outcome.status === 'fulfilled') await outcome.value?.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.disconnect(id)));
  }
}
