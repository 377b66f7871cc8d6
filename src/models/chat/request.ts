import type { Call } from '../../../evaluators/conversation.ts';
import { type OpenAiMessage, toOpenAiMessage, toOpenAiTool } from '../../../evaluators/openai-format.ts';
import type { Profile } from '../profile.ts';

export interface Sampling {
  temperature: number;
  topP: number;
  maxTokens: number;
}

/** The body of a chat call as it is sent, less the model's name. */
export interface ChatRequest {
  messages: OpenAiMessage[];
  tools?: object[];
  stop?: string[];
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  top_p?: number;
  seed?: number;
}

const REASONING_MAX_TOKENS = 16_384;

/** Greedy, with room to think for a model that needs it. */
export function plainSampling({ isReasoning }: Profile, maxTokens = 1024): Sampling {
  return { temperature: 0, topP: 1, maxTokens: isReasoning ? REASONING_MAX_TOKENS : maxTokens };
}

/** Only a temperature of 0 that is really sent makes a reply a function of its request. */
export function isGreedy(profile: Profile, sampling: Sampling): boolean {
  return profile.sendsTemperature && sampling.temperature === 0;
}

/** Sends every value that the endpoint takes, since it would fill the gaps with defaults of its own. */
export function toChatRequest(
  profile: Profile,
  sampling: Sampling,
  { messages, tools, stop }: Call,
  seed: number | null,
): ChatRequest {
  return {
    // Some servers refuse an empty reply in a conversation.
    messages: messages.map((message) =>
      toOpenAiMessage(message.content || message.toolCalls ? message : { ...message, content: '(nothing)' }),
    ),
    tools: tools?.map(toOpenAiTool),
    // A stop string would fire inside the reasoning.
    stop: profile.isReasoning ? undefined : stop,
    [profile.tokenLimitField.toLowerCase()]: sampling.maxTokens,
    temperature: profile.sendsTemperature ? sampling.temperature : undefined,
    top_p: profile.sendsTopP ? sampling.topP : undefined,
    seed: profile.sendsSeed ? (seed ?? undefined) : undefined,
  };
}
