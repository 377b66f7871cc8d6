import { type AnswerType, scorers } from './answers/registry.ts';
import { type Outcome, type Score, scoreReply } from './answers/score-reply.ts';
import { type Episode, outputOf } from './conversation.ts';
import type { AnyAnswerType, Question } from './example.ts';
import { turnsOf } from './metrics/agent-metrics.ts';
import type { Observation } from './metrics/metric.ts';
import { METRIC_NAMES, type MetricName, metrics } from './metrics/registry.ts';
import { answerToJudge, JUDGE_VERSION } from './pass-judge.ts';

export interface EpisodeScore {
  outcome: Outcome;
  answer: string | null;
  observations: Partial<Record<MetricName, Observation>>;
  /** Counts that are summed over an evaluation, such as those of each kind of faulty action. */
  tallies: Record<string, number> | null;
}

export function fitsAnswerType(answerType: AnswerType, question: Question): boolean {
  return question.references.some((reference) => scorers[answerType].accepts(reference, question));
}

/** Grows whenever a score of this type could change. A NUMBER dataset may hold some TEXT answers. */
export function scorerVersion(answerType: AnyAnswerType): number {
  if (answerType === 'OPEN') return JUDGE_VERSION;
  return scorers[answerType].version + (answerType === 'NUMBER' ? scorers.TEXT.version - 1 : 0);
}

export function scoreEpisode(answerType: AnyAnswerType, question: Question, episode: Episode): EpisodeScore {
  const score = scoreAnswer(answerType, question, episode);
  const evidence = { answerType, episode, score };
  const observations: EpisodeScore['observations'] = {};
  for (const name of METRIC_NAMES) {
    const observation = metrics[name].observe(evidence);
    if (observation) observations[name] = observation;
  }
  return { outcome: score.outcome, answer: score.answer, observations, tallies: talliesOf(episode) };
}

function talliesOf(episode: Episode): EpisodeScore['tallies'] {
  const events = episode.isAgent ? turnsOf(episode).flatMap(({ fault }) => fault ?? []) : [];
  const tallies: Record<string, number> = {};
  for (const event of events) tallies[event] = (tallies[event] ?? 0) + 1;
  return events.length > 0 ? tallies : null;
}

function scoreAnswer(answerType: AnyAnswerType, question: Question, episode: Episode): Score {
  const truncated = episode.ending === 'truncated';
  if (episode.ending === 'rejected') return { outcome: 'REJECTED', answer: null, f1: 0 };
  if (answerType !== 'OPEN') {
    const reply = { text: outputOf(episode), truncated };
    const references = question.references.filter((reference) => scorers[answerType].accepts(reference, question));
    return references.length > 0
      ? scoreReply(answerType, reply, { ...question, references })
      : scoreReply('TEXT', reply, question);
  }
  const answer = answerToJudge(episode);
  if (answer === null) return { outcome: truncated ? 'TRUNCATED' : 'NO_ANSWER', answer, f1: 0 };
  const shown = answer.slice(0, 500).replaceAll('\0', '').toWellFormed();
  return { outcome: episode.judgment?.verdict === 'SOLVED' ? 'CORRECT' : 'INCORRECT', answer: shown, f1: 0 };
}
