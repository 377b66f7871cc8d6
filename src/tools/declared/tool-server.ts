import { z } from 'zod';
import type { DeclaredTool, ToolResult } from '../../../evaluators/tools/tool.ts';
import type { Signals } from '../../models/model-gateway.ts';
import { quote } from '../../platform/errors.ts';
import { PassingFailure } from '../../platform/network/outage.ts';
import { clip } from '../clip.ts';
import { type Answer, OutsideServer, startAgain } from '../outside-server.ts';
import type { DeclaredSettings } from '../settings.ts';
import type { Traffic } from '../traffic.ts';
import { standardCategory, standardIdentifier, standardToolName } from './standard-names.ts';

/** The server may have a language model make the answer up. */
const TIMEOUT_MS = 180_000;
/** ToolBench's own limit. */
const OBSERVATION_LENGTH = 1024;

const THROTTLED = /^(?:Rate limit|Too many requests)/i;
const PASSING = /^(?:Timeout error|API temporarily not working|Gateway error|Failed to generate fake response)/i;
const BAD_ARGUMENT = /^Tool input parse error|unexpected keyword argument|missing \d+ required [\w -]{0,20}argument/i;

const replySchema = z
  .object({ error: z.unknown().optional(), response: z.unknown().optional() })
  .refine(({ error, response }) => error !== undefined || response !== undefined);

/** A server in StableToolBench's protocol. */
export class ToolServer {
  readonly #server: OutsideServer;

  constructor(
    { serverUrl, reach }: DeclaredSettings,
    private readonly key: string | undefined,
    traffic: Traffic,
    signals: Signals,
  ) {
    this.#server = new OutsideServer(
      {
        noun: 'The tool server',
        url: serverUrl,
        reach,
        keyHeader: 'toolbench_key',
        key,
        timeoutMs: TIMEOUT_MS,
        remedy: () => `Mend it and resume, or check serverUrl (most end in /virtual). ${startAgain('to change that')}`,
      },
      traffic,
      signals,
    );
  }

  /** `values` go by their standard names. */
  call({ name, api }: DeclaredTool, values: Record<string, unknown>): Promise<ToolResult> {
    const request = {
      category: standardCategory(api?.category ?? ''),
      tool_name: standardToolName(api?.toolName ?? name),
      api_name: standardIdentifier(api?.apiName ?? name),
      tool_input: JSON.stringify(values),
      strip: 'truncate',
      toolbench_key: this.key ?? '',
    };
    return this.#server.post(request, (answer) => this.#read(name, answer));
  }

  /** Any other error is what that one API says, such as that it is gone. The model sees it, and is not at fault. */
  #read(name: string, { status, body }: Answer): ToolResult | undefined {
    const reply = replySchema.safeParse(body).data;
    if (status !== 200 || !reply) return undefined;
    const error = typeof reply.error === 'string' ? this.#server.redact(reply.error) : '';
    if (THROTTLED.test(error) || PASSING.test(error)) {
      const said = `The tool server answered ${quote(error, 200)} for ${name}.`;
      throw new PassingFailure(said, THROTTLED.test(error) ? 0 : null);
    }
    const shown = JSON.stringify({ error: reply.error ?? '', response: reply.response ?? '' });
    const observation = clip(this.#server.redact(shown), OBSERVATION_LENGTH);
    return BAD_ARGUMENT.test(error) ? { observation, isRejected: true } : { observation };
  }
}
