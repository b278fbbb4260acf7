import { effortOf, type Endpoint, type Maker } from './maker.ts';

/** The Responses API, at OpenAI or Azure. Their reasoning models take tools nowhere else. */
export async function responses(endpoint: Endpoint): Promise<Maker> {
  const { kind, baseUrl, key, model } = endpoint;
  const create =
    kind === 'azure'
      ? (await import('@ai-sdk/azure')).createAzure
      : (await import('@ai-sdk/openai')).createOpenAI;
  return {
    open: (send) => create({ baseURL: baseUrl, apiKey: key, fetch: send }).responses(model),
    looseTools: true,
    options(quirks) {
      const reasoningEffort = effortOf(endpoint, quirks);
      const options = {
        // The server keeps nothing, so its reasoning comes back encrypted, for us to send again.
        store: false,
        reasoningEffort,
        // The client goes by the model's name, and an Azure deployment can be called anything.
        forceReasoning: reasoningEffort && true,
      };
      return { openai: options, azure: options };
    },
  };
}
