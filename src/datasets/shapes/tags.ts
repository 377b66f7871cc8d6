import { type Fields, isFields } from '../../files/containers/record.ts';
import { cellTexts, structured } from './cells.ts';
import { getter, nameKey } from './columns.ts';
import { wholeNumber } from './numbers.ts';
import { verdictOf } from './plain-answers.ts';
import { TAG_NAMES } from './usual-names.ts';

/** A column that holds an object gives a tag for each of its fields. */
export function tagsReader(columns: string[]): (fields: Fields) => Record<string, string> {
  const sources = columns.map((column) => ({ column, name: tagName(column), get: getter(column) }));
  return (fields) => {
    const tags: Record<string, string> = {};
    for (const { column, name, get } of sources) {
      const cell = structured(get(fields));
      const values = isFields(cell)
        ? Object.entries(cell).map(([key, value]) => ({ tag: tagName(key), value }))
        : [{ tag: name, value: cell }];
      for (const { tag, value } of values) {
        const text = cellTexts(value, column).join(', ');
        if (text !== '') tags[tag] = verdictOf(text) ?? wholeNumber(text);
      }
    }
    return tags;
  };
}

function tagName(column: string): string {
  return (
    TAG_NAMES.find((name) => nameKey(name) === nameKey(column)) ??
    column
      .trim()
      .toLowerCase()
      .replace(/[\s_-]+/g, '_')
  );
}
