import { ChaperoneError, faultOf, messageOf, type ConnectorSettings } from '@chaperone/core';
import type { EngineParts, Handlers } from '../area.ts';

function hasSecret({ server }: ConnectorSettings): boolean {
  return server.transport === 'stdio' ? server.tokenVariable !== undefined : server.auth !== 'none';
}

type ConnectorCommand =
  'connector.save' | 'connector.remove' | 'connector.test' | 'connector.signIn';

export function connectorHandlers({
  settings,
  connectors,
  ownOrigins,
  emit,
}: EngineParts): Handlers<ConnectorCommand> {
  const signIns = new Map<string, AbortController>();
  const find = async (id: string): Promise<ConnectorSettings | undefined> =>
    (await settings.load()).connectors.find((connector) => connector.id === id);

  async function saved(id: string): Promise<ConnectorSettings> {
    const connector = await find(id);
    if (!connector)
      throw new ChaperoneError('bad-input', `There is no connector "${id}". Save it first.`);
    return connector;
  }

  async function replace(id: string, connector: ConnectorSettings | undefined): Promise<void> {
    signIns.get(id)?.abort();
    const before = await find(id);
    // A secret stays with its server.
    const moved = JSON.stringify(before?.server) !== JSON.stringify(connector?.server);
    if (before && hasSecret(before) && moved) await connectors.forgetSecret(id);
    await settings.update((now) => ({
      connectors: [
        ...now.connectors.filter((other) => other.id !== id),
        ...(connector ? [connector] : []),
      ].sort((a, b) => a.id.localeCompare(b.id)),
    }));
    await connectors.disconnect(id);
  }

  return {
    'connector.save': async ({ connector, token }) => {
      await replace(connector.id, connector);
      if (token) await connectors.storeOf(connector.id).write(token.trim());
    },
    'connector.remove': ({ id }) => replace(id, undefined),
    'connector.test': async ({ id }) => {
      await connectors.disconnect(id);
      const { tools } = await connectors.reach(await saved(id));
      return tools.map(({ name, description = '' }) => ({ name, description }));
    },
    'connector.signIn': async ({ id }) => {
      const { server } = await saved(id);
      if (server.transport !== 'http' || server.auth !== 'oauth') {
        throw new ChaperoneError('bad-input', `The connector ${id} does not use OAuth.`);
      }
      // The person has given up on an earlier try.
      signIns.get(id)?.abort();
      const attempt = new AbortController();
      signIns.set(id, attempt);
      const { signIn } = await import('@chaperone/mcp');
      try {
        await signIn(server.url, connectors.storeOf(id), {
          showPage: (url) => emit({ type: 'connector.visit', id, url }),
          ownOrigins,
          signal: attempt.signal,
        });
      } catch (error) {
        if (faultOf(error) === 'stopped') throw error;
        throw new ChaperoneError(
          'failed',
          `Could not sign in to ${id}: ${messageOf(error).replace(/\.$/, '')}. Try again.`,
        );
      }
      await connectors.disconnect(id);
    },
  };
}
