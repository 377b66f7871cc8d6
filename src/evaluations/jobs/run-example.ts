import type { Assistant, Generate, Reply } from '../../../evaluators/conversation.ts';
import type { AnyAnswerType, Question } from '../../../evaluators/example.ts';
import { answerToJudge, judgePass } from '../../../evaluators/pass-judge.ts';
import { scoreEpisode } from '../../../evaluators/score-episode.ts';
import { judgeOwnAnswer } from '../../../evaluators/self-judgment.ts';
import { askedOf } from '../../../evaluators/strategies/prompt.ts';
import { strategies } from '../../../evaluators/strategies/registry.ts';
import type { Tool } from '../../../evaluators/tools/tool.ts';
import type { Example } from '../../datasets/example.ts';
import { isGreedy, type Sampling, toChatRequest } from '../../models/chat/request.ts';
import type { Complete } from '../../models/model-gateway.ts';
import type { Profile } from '../../models/profile.ts';
import { digestOf } from '../../platform/digest.ts';
import { NeedsAttention } from '../../platform/network/outage.ts';
import type { ServedTool } from '../../tools/toolbox.ts';
import type { LiveEvaluation } from '../evaluation.ts';
import { type Draw, type Generation, type GenerationCache, generationDigest } from '../generation-cache.ts';
import type { Recorder } from './recorder.ts';

/** A model, ready to be called. */
export interface Speaker {
  modelId: string;
  identity: string;
  profile: Profile;
  sampling: Sampling;
  complete: Complete;
}

/** What the examples of one chunk share. */
export interface Run {
  evaluation: LiveEvaluation;
  answerType: AnyAnswerType;
  speakers: { model: Speaker } & Partial<Record<Assistant, Speaker>>;
  toolsFor(example: Question): ServedTool[];
  cache: GenerationCache;
  recorder: Recorder;
}

/** Each draw has its own seed, or a server that honours seeds would give all samples of a prompt one reply. */
function seedOf(draw: Draw): number | null {
  return draw && parseInt(digestOf(draw).slice(0, 8), 16) >>> 1;
}

/** Leads the model through one example, by way of the cache, and records the scored result. */
export async function runExample(run: Run, { key, position, content }: Example): Promise<void> {
  const { evaluation, answerType, recorder } = run;
  const { teamId, settings, prompt } = evaluation;
  const generations: string[] = [];
  let cacheHits = 0;

  async function cached(
    digest: string,
    make: () => Promise<Omit<Generation, 'digest'>>,
  ): Promise<{ reply: Reply; isHit: boolean }> {
    const found = await run.cache.obtain(digest, async () => {
      const made = await make();
      return { reply: made.reply, stored: recorder.addGeneration({ ...made, digest }) };
    });
    generations.push(digest);
    return found;
  }

  const generate: Generate = async (call) => {
    const { modelId, identity, profile, complete, ...speaker } = run.speakers[call.by ?? 'model']!;
    const sampling = { ...speaker.sampling, temperature: call.temperature ?? speaker.sampling.temperature };
    const draw: Draw = isGreedy(profile, sampling) ? null : [key, evaluation.seed, call.sample ?? 0];
    const request = toChatRequest(profile, sampling, call, seedOf(draw));
    const { messages: _messages, tools: _tools, ...parameters } = request;
    const { reply, isHit } = await cached(generationDigest(teamId, identity, request, draw), async () => ({
      ...(await complete(request)),
      modelId,
      identity,
      parameters,
    }));
    if (isHit) cacheHits++;
    return reply;
  };

  // A tool's results are kept like replies, so that a rerun sees the same ones and so repeats no call.
  const withCache = ({ identity, ...tool }: ServedTool): Tool => ({
    ...tool,
    async call(argument) {
      if (identity === null) return tool.call(argument);
      const { reply } = await cached(generationDigest(teamId, identity, [tool.name, argument], null), async () => {
        const { observation, isRejected } = await tool.call(argument);
        const made: Reply = { text: observation, reasoning: null, ending: isRejected ? 'rejected' : 'finished' };
        return {
          reply: made,
          modelId: null,
          identity,
          parameters: { tool: tool.name },
          promptTokens: null,
          completionTokens: null,
        };
      });
      return { observation: reply.text, isRejected: reply.ending === 'rejected' };
    },
  });

  const asked = askedOf(content);
  const tools = run.toolsFor(content).map(withCache);
  const episode = await strategies[settings.strategy].run({
    asked,
    answerType,
    prompt,
    options: settings.options,
    generate,
    tools,
  });

  const answer = run.speakers.judge ? answerToJudge(episode) : null;
  if (answer !== null) {
    const judgment = await judgePass(content, episode, answer, generate, evaluation.resumptions);
    if ('failure' in judgment)
      throw new NeedsAttention(`${judgment.failure}, or start a new evaluation with another judge.`);
    episode.judgment = judgment;
  }
  if (settings.judgeOwnAnswers) episode.selfJudgment = await judgeOwnAnswer(asked, episode, generate);
  recorder.addResult({ position, episode, score: scoreEpisode(answerType, content, episode), generations, cacheHits });
}
