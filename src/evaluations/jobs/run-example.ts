import type { AnswerType } from '../../../evaluators/answers/registry.ts';
import type { Generate } from '../../../evaluators/conversation.ts';
import { scoreEpisode } from '../../../evaluators/score-episode.ts';
import { strategies } from '../../../evaluators/strategies/registry.ts';
import type { Example } from '../../datasets/example.ts';
import { isGreedy, toChatRequest } from '../../models/chat/request.ts';
import type { Complete } from '../../models/model-gateway.ts';
import type { Profile } from '../../models/profile.ts';
import { digestOf } from '../../platform/digest.ts';
import type { LiveEvaluation } from '../evaluation.ts';
import { type Draw, type GenerationCache, generationDigest } from '../generation-cache.ts';
import type { Recorder } from './recorder.ts';

/** What the examples of one chunk share. */
export interface Run {
  evaluation: LiveEvaluation;
  answerType: AnswerType;
  profile: Profile;
  complete: Complete;
  cache: GenerationCache;
  recorder: Recorder;
}

/** Each draw has its own seed, or a server that honours seeds would give all samples of a prompt one reply. */
function seedOf(draw: Draw): number | null {
  return draw && parseInt(digestOf(draw).slice(0, 8), 16) >>> 1;
}

/** Leads the model through one example, by way of the cache, and records the scored result. */
export async function runExample(run: Run, { key, position, content }: Example): Promise<void> {
  const { evaluation, profile, recorder } = run;
  const { sampling, strategy } = evaluation.settings;
  const generations: string[] = [];
  let cacheHits = 0;

  const generate: Generate = async ({ messages, sample = 0 }) => {
    const draw: Draw = isGreedy(profile, sampling) ? null : [key, evaluation.seed, sample];
    const request = toChatRequest(profile, sampling, messages, seedOf(draw));
    const digest = generationDigest(evaluation.teamId, evaluation.pin!.identity, request, draw);
    const { reply, isHit } = await run.cache.obtain(digest, async () => {
      const completion = await run.complete(request);
      const { messages: _, ...parameters } = request;
      return { reply: completion.reply, stored: recorder.addGeneration({ ...completion, digest, parameters }) };
    });
    generations.push(digest);
    if (isHit) cacheHits++;
    return reply;
  };

  const asked = { question: content.question, choices: content.choices };
  const episode = await strategies[strategy].run({ asked, prompt: evaluation.prompt, generate });
  recorder.addResult({
    position,
    episode,
    score: scoreEpisode(run.answerType, content, episode),
    generations,
    cacheHits,
  });
}
