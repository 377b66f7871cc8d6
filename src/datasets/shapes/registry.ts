import { arc } from './arc.ts';
import { asdiv } from './asdiv.ts';
import { bigBench } from './big-bench.ts';
import { nameKey } from './columns.ts';
import { exported } from './export.ts';
import { gsm8k } from './gsm8k.ts';
import { hotpotQa } from './hotpotqa.ts';
import { answerColumns, completeMapping } from './mapping.ts';
import type { FieldMapping, Mapping, Sample, Shape } from './shape.ts';
import { squad } from './squad.ts';
import { strategyQa } from './strategyqa.ts';

/** The first that recognises a file reads it. */
const shapes: Shape[] = [exported, bigBench, asdiv, gsm8k, hotpotQa, strategyQa, squad, arc];

/** Every part is in a column of its own, under a usual or a mapped name. */
const columns: Shape = { name: 'columns', recognise: () => ({}) };

export function shapeOf(sample: Sample, given: FieldMapping): { shape: Shape; mapping: Mapping } {
  const candidates = given.references ? [given.references] : answerColumns(sample);
  const answer = candidates.length === 1 ? (candidates[0] ?? null) : null;
  for (const shape of shapes) {
    const shaped = shape.recognise(sample, answer);
    if (shaped && !isOverruled(shape, shaped, given)) return { shape, mapping: completeMapping(sample, given, shaped) };
  }
  return { shape: columns, mapping: completeMapping(sample, given, {}) };
}

/** A shape's own way of reading fits only the columns that it chose. */
function isOverruled(shape: Shape, shaped: FieldMapping, given: FieldMapping): boolean {
  const parts = shape.reader ? (Object.keys(shaped) as (keyof FieldMapping)[]) : (['references'] as const);
  return parts.some((part) => {
    const [own, other] = [shaped[part], given[part]];
    return own != null && other != null && nameKey(String(own)) !== nameKey(String(other));
  });
}
