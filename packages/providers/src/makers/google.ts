import { THINKING_TOKENS } from '../thinking.ts';
import { effortOf, type Endpoint, type Maker } from './maker.ts';

/** Gemini refuses an object schema with no properties. Such a tool is declared with no schema. */
function withoutEmptySchemas(body: string): string {
  return JSON.stringify(JSON.parse(body), (key, value: { properties?: object }) =>
    key === 'parametersJsonSchema' && Object.keys(value.properties ?? {}).length === 0
      ? undefined
      : value,
  );
}

export async function google(endpoint: Endpoint): Promise<Maker> {
  const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
  const { baseUrl, key, model } = endpoint;
  return {
    open: (send) =>
      createGoogleGenerativeAI({
        baseURL: baseUrl,
        apiKey: key,
        fetch: (url, init) =>
          send(url, { ...init, body: withoutEmptySchemas(init?.body as string) }),
      })(model),
    options(quirks) {
      const effort = effortOf(endpoint, quirks);
      const thinkingConfig = effort && {
        includeThoughts: true,
        thinkingBudget: THINKING_TOKENS[effort],
      };
      return { google: { thinkingConfig } };
    },
  };
}
