import type { Fields } from '../../files/containers/record.ts';
import { quote } from '../../platform/errors.ts';
import { nameKey } from './columns.ts';
import { type FieldMapping, RecordProblem, type Sample } from './shape.ts';
import { CHOICES_NAMES, KEY_NAMES, LEAD_IN_NAMES, SOLUTION_NAMES, TAG_NAMES } from './usual-names.ts';

/** JSON records need not share their fields. One that the sample lacked, and that would be used, is not just dropped. */
export function lateFieldCheck(sample: Sample, given: FieldMapping): (fields: Fields) => void {
  const usual = [
    given.question ? [] : LEAD_IN_NAMES,
    given.key == null ? KEY_NAMES : [],
    given.solution == null ? SOLUTION_NAMES : [],
    given.choices ? [] : CHOICES_NAMES,
    given.tags ? [] : TAG_NAMES,
  ];
  const unseen = new Set(usual.flat().map(nameKey));
  for (const column of sample.columns) unseen.delete(nameKey(column));
  const seen = new Set(sample.columns);
  return (fields) => {
    for (const name in fields) {
      if (seen.has(name) || fields[name] === null || !unseen.has(nameKey(name))) continue;
      throw new RecordProblem(
        `${quote(name)} is in none of the first ${sample.records.length} records, which decide how the file is read. ` +
          'Give the first record this field too, as null if it has no value.',
      );
    }
  };
}
