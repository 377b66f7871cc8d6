import type { Message } from '../../../evaluators/conversation.ts';
import type { Profile } from '../profile.ts';

export interface Sampling {
  temperature: number;
  topP: number;
  maxTokens: number;
}

/** The body of a chat call as it is sent, less the model's name. */
export interface ChatRequest {
  messages: { role: string; content: string }[];
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  top_p?: number;
  seed?: number;
}

/** Only a temperature of 0 that is really sent makes a reply a function of its request. */
export function isGreedy(profile: Profile, sampling: Sampling): boolean {
  return profile.sendsTemperature && sampling.temperature === 0;
}

/** Sends every value that the endpoint takes, since it would fill the gaps with defaults of its own. */
export function toChatRequest(
  profile: Profile,
  sampling: Sampling,
  messages: Message[],
  seed: number | null,
): ChatRequest {
  return {
    // Strict JSON parsers refuse a lone surrogate.
    messages: messages.map(({ role, content }) => ({ role: role.toLowerCase(), content: content.toWellFormed() })),
    [profile.tokenLimitField.toLowerCase()]: sampling.maxTokens,
    temperature: profile.sendsTemperature ? sampling.temperature : undefined,
    top_p: profile.sendsTopP ? sampling.topP : undefined,
    seed: profile.sendsSeed ? (seed ?? undefined) : undefined,
  };
}
