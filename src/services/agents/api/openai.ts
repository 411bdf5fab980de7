import { createOpenAI, type OpenAIProviderSettings } from '@ai-sdk/openai';
import { APICallError, type LanguageModel, wrapLanguageModel } from 'ai';

const NO_SUCH_ROUTE = [404, 405, 501];

/** Speaks the Responses API, since current models refuse tools on chat completions. */
export function openaiModel(connection: OpenAIProviderSettings, model: string): LanguageModel {
  // Without a key the SDK would send OPENAI_API_KEY, which the settings did not name.
  const openai = createOpenAI({ ...connection, apiKey: connection.apiKey ?? '' });
  let hasResponses = true;
  return wrapLanguageModel({
    model: openai.responses(model),
    middleware: {
      specificationVersion: 'v3',
      transformParams: async ({ params }) => ({
        ...params,
        // Accounts that retain no data cannot refer to stored items, so each request carries the whole conversation.
        providerOptions: { openai: { store: false } },
        // This API is strict unless told otherwise, which would make the tools' optional inputs required.
        tools: params.tools?.map((tool) => ({ ...tool, strict: false })),
      }),
      async wrapStream({ doStream, params }) {
        try {
          if (hasResponses) return await doStream();
        } catch (error) {
          // A gateway behind `baseUrl` may offer only chat completions.
          const isMissing = APICallError.isInstance(error) && NO_SUCH_ROUTE.includes(error.statusCode ?? 0);
          if (!isMissing) throw error;
          hasResponses = false;
        }
        return openai.chat(model).doStream({ ...params, providerOptions: {} });
      },
    },
  });
}
