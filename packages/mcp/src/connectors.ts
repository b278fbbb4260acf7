import { messageOf, type ConnectorSettings, type Gate } from '@chaperone/core';
import type { SavedSettings } from '@chaperone/runs';
import type { Tool } from '@chaperone/tools';
import type { Connection } from './connection.ts';
import type { SecretStore } from './oauth.ts';

interface Vault {
  providerKey(id: string): Promise<string | undefined>;
  setProviderKey(id: string, key: string | undefined): Promise<void>;
}

const secretIdOf = (id: string): string => `connector:${id}`;

/** The engine's connections to connectors. Each is made when a task first needs it, and then shared. */
export class Connectors {
  readonly #settings: SavedSettings;
  readonly #vault: Vault;
  readonly #open = new Map<string, Promise<Connection>>();

  constructor(settings: SavedSettings, vault: Vault) {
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
  async toolsFor(gate: Gate): Promise<{ tools: Tool[]; problems: string[] }> {
    const wanted = this.#settings.current.connectors.filter(({ enabled }) => enabled);
    if (wanted.length === 0) return { tools: [], problems: [] };
    // The MCP library is slow to load, and most runs have no connector.
    const { connectorTools } = await import('./connector-tools.ts');
    const outcomes = await Promise.allSettled(wanted.map((connector) => this.reach(connector)));
    return {
      tools: outcomes.flatMap((one) =>
        one.status === 'fulfilled' ? connectorTools(one.value, gate) : [],
      ),
      problems: outcomes.flatMap((one) =>
        one.status === 'rejected' ? [messageOf(one.reason)] : [],
      ),
    };
  }

  reach(connector: ConnectorSettings): Promise<Connection> {
    const reaching = Promise.allSettled([this.#open.get(connector.id)]).then(async ([earlier]) => {
      if (earlier.status === 'fulfilled' && earlier.value?.isOpen()) return earlier.value;
      const { connect } = await import('./connection.ts');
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
