import { z } from 'zod';
import type { Passage } from '../../../evaluators/example.ts';
import { readRefusal } from '../../models/chat/refusal.ts';
import type { Signals } from '../../models/model-gateway.ts';
import { type Answer, OutsideServer } from '../outside-server.ts';
import type { Traffic } from '../traffic.ts';
import type { FirstStage } from './search-tool.ts';

const TIMEOUT_MS = 30_000;

// Google's panels vary, so a part of an unknown shape is left out and the rest is used.
const lenient = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const text = lenient(z.string());
const resultsSchema = z
  .object({
    searchParameters: z.unknown().optional(),
    answerBox: lenient(
      z.object({ title: text, answer: text, snippet: text, snippetHighlighted: lenient(z.array(z.string())) }),
    ),
    knowledgeGraph: lenient(
      z.object({ title: text, type: text, description: text, attributes: lenient(z.record(z.string(), z.string())) }),
    ),
    organic: z.array(lenient(z.object({ title: text, snippet: text }))).optional(),
  })
  .refine((results) => Object.values(results).some(Boolean));

/** Google's answer box, its knowledge panel, then its ordinary results. */
export function serper(baseUrl: string, key: string | undefined, traffic: Traffic, signals: Signals): FirstStage {
  const server = new OutsideServer(
    {
      noun: 'Serper',
      url: `${baseUrl}/search`,
      reach: 'any',
      keyHeader: 'x-api-key',
      key,
      timeoutMs: TIMEOUT_MS,
      remedy: ({ status, message }) =>
        status === 402 || /credit/i.test(message)
          ? "Add to the key's credits, then resume."
          : 'The operator should check ERRATA_SERPER_URL. Resume once that is mended.',
    },
    traffic,
    signals,
  );
  return async (q, num) => (await server.post({ q, num, gl: 'us', hl: 'en' }, readResults)).slice(0, num);
}

function readResults({ status, body }: Answer): Passage[] | undefined {
  // A query that Serper will never take must not hold up the whole evaluation.
  if (status === 400 && /\bquery\b/i.test(readRefusal(status, body).message)) return [];
  const results = resultsSchema.safeParse(body).data;
  if (status !== 200 || !results) return undefined;
  const { answerBox: box, knowledgeGraph: panel, organic = [] } = results;
  const facts = Object.entries(panel?.attributes ?? {}).map(([name, value]) => `${name}: ${value}.`);
  return [
    { title: box?.title, text: box?.answer || box?.snippet || box?.snippetHighlighted?.join(', ') || '' },
    { title: panel?.title, text: [panel?.type && `${panel.type}.`, panel?.description, ...facts].join(' ').trim() },
    ...organic.map((result) => ({ title: result?.title, text: result?.snippet ?? '' })),
  ].filter((passage) => passage.text);
}
