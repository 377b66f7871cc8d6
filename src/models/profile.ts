import { ObjectType } from 'type-graphql';
import { defineEnum, NonNull } from '../platform/graphql/decorators.ts';

export const TokenLimitField = defineEnum(
  'TokenLimitField',
  'The name under which an endpoint takes the token limit.',
  {
    MAX_TOKENS: '`max_tokens`',
    MAX_COMPLETION_TOKENS: '`max_completion_tokens`',
  },
);
export type TokenLimitField = keyof typeof TokenLimitField;

@ObjectType('EndpointProfile', { description: "How one endpoint differs from others that speak OpenAI's protocol." })
export class Profile {
  @NonNull(() => TokenLimitField, 'How the token limit is sent.')
  tokenLimitField!: TokenLimitField;

  @NonNull(() => Boolean, 'Whether `temperature` is sent.')
  sendsTemperature!: boolean;

  @NonNull(() => Boolean, 'Whether `top_p` is sent.')
  sendsTopP!: boolean;

  @NonNull(() => Boolean, 'Whether `seed` is sent when sampling.')
  sendsSeed!: boolean;

  @NonNull(() => Boolean, 'Whether the model thinks before it answers, and so needs a far higher token limit.')
  isReasoning!: boolean;
}

const OPENAI_REASONING = /(?:^|\/)(?:o\d|gpt-[5-9])(?!.*-chat)/i;
const OPEN_REASONING = /\br1\b|qwq|qwen3(?!.*(?:instruct|coder))|think|reason|gpt-oss|magistral|gemini-(?:2\.5|[3-9])/i;

/** What is known to work, going by the host and the model's name. */
export function defaultProfile(host: string, modelName: string): Profile {
  const isOpenAi = host === 'api.openai.com' || host.endsWith('.openai.azure.com');
  const isOpenAiReasoning = OPENAI_REASONING.test(modelName);
  return {
    tokenLimitField: isOpenAi || isOpenAiReasoning ? 'MAX_COMPLETION_TOKENS' : 'MAX_TOKENS',
    sendsTemperature: !isOpenAiReasoning,
    // Claude models refuse `temperature` and `top_p` together.
    sendsTopP: !isOpenAiReasoning && host !== 'api.anthropic.com',
    sendsSeed: host !== 'generativelanguage.googleapis.com',
    isReasoning: isOpenAiReasoning || OPEN_REASONING.test(modelName),
  };
}
