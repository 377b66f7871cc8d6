import { NeedsAttention, PassingFailure } from '../../platform/network/outage.ts';

/** What a server said instead of a reply. */
export interface Refusal {
  status: number;
  /** The error's code and type, where it has them. */
  code: string;
  message: string;
  headers?: Headers;
}

const TOO_LONG =
  /context[_ ](?:length|size|window)|maximum model length|(?:prompt|input|string)[^.]{0,30}too[_ ]long|input token count.{0,40}exceeds|too many (?:input )?tokens|`inputs` tokens/i;
const FILTERED =
  /content[_ ](?:filter|policy|management)|invalid_prompt|(?:prompt|input|content|request) (?:was|is|has been) flagged|prohibited_content|data_inspection_failed/i;
const SPENT = /insufficient[_ ](?:quota|credits?|balance|funds)|credit balance|billing_hard_limit/i;

/** Finds the error in the bodies that servers send: OpenAI's, a bare string, Gemini's array, FastAPI's `detail`. */
export function readRefusal(status: number, body: unknown, headers?: Headers): Refusal {
  const outer = (Array.isArray(body) ? body[0] : body) as { error?: unknown; choices?: { error?: unknown }[] } | null;
  const error = outer?.error ?? outer?.choices?.[0]?.error ?? outer ?? '';
  if (typeof error === 'string') return { status, headers, code: '', message: error };
  const { code, type, message, detail } = error as Record<string, string | number | undefined>;
  const said = message ?? detail ?? error;
  return {
    // OpenRouter sends the real status inside a 200.
    status: status === 200 && typeof code === 'number' && code >= 400 ? code : status,
    headers,
    code: JSON.stringify([code, type]),
    message: typeof said === 'string' ? said : JSON.stringify(said),
  };
}

/** Whether the fault lies with this one prompt, for good. */
export function rejectsPrompt({ status, code, message }: Refusal, maxTokens: number): boolean {
  if (![400, 403, 413, 422].includes(status)) return false;
  if (status === 413 || FILTERED.test(`${code} ${message}`)) return true;
  // Where the token limit takes most of the context, the setting is at fault and not the prompt.
  const contextLength = Number(
    /(?:context length (?:is|of)|must be <=) (?:only )?(\d+)/i.exec(message)?.[1] ?? Infinity,
  );
  const isLimitAtFault = contextLength < 2 * maxTokens && /max_\w*tokens|completion|output tokens/i.test(message);
  return TOO_LONG.test(`${code} ${message}`) && !isLimitAtFault;
}

function waitAskedBy(headers: Headers | undefined): number {
  const value = headers?.get('retry-after') ?? '';
  const asked = Number(headers?.get('retry-after-ms')) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return asked > 0 ? asked : 0;
}

const KEEP = ' (give newRevision: false to keep the results so far)';

/** For an endpoint, what its owner can do about a lasting refusal. */
export function endpointRemedy({ status, code, message }: Refusal): string {
  if (status === 402 || SPENT.test(`${code} ${message}`))
    return 'Its quota or credit is spent. Add to it, then resume.';
  if (status === 401 || status === 403) return 'Give the model a working apiKey with updateModel, then resume.';
  if (status < 400 || status === 404 || status === 405) {
    return `Check the model's baseUrl (most end in /v1) and modelName, mend them with updateModel${KEEP}, then resume.`;
  }
  return `Start an evaluation with other sampling settings, or mend the model's profile with updateModel${KEEP} and resume.`;
}

/** `said` tells who answered what; it goes before the remedy. */
export function toFailure(refusal: Refusal, said: string, remedy: string): Error {
  const { status, code, message, headers } = refusal;
  if (!SPENT.test(`${code} ${message}`)) {
    if (status === 429) return new PassingFailure(said, waitAskedBy(headers));
    if (status < 300 || status === 408 || status >= 500) return new PassingFailure(said, waitAskedBy(headers) || null);
  }
  return new NeedsAttention(`${said} ${remedy}`);
}
