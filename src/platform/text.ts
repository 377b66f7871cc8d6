import { invalid, quote } from './errors.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._+:@()=,-]{0,127}(?<! )$/u;

/** PostgreSQL's text types hold neither a NUL nor half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

export function toStorable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}

export function requireText(field: string, text: string, maxLength: number): string {
  if (text.length > maxLength) throw invalid(field, `${field} may have ${maxLength} characters at most.`);
  if (!isStorable(text)) throw invalid(field, `${field} holds a NUL or a lone surrogate. Remove it.`);
  return text;
}

/** Checks the name of a team, dataset or model. A slash is kept for `team/name`. */
export function requireName(name: string): string {
  if (NAME.test(name)) return name.normalize();
  throw invalid(
    'name',
    `${quote(name)} is not a usable name. Start with a letter or digit, and use up to 128 letters, digits, ` +
      'inner spaces and . _ - + : @ ( ) = ,',
  );
}

/** A LIKE pattern for any text that contains `part`, taken literally. */
export function containing(part: string): string {
  return `%${toStorable(part).replace(/[\\%_]/g, '\\$&')}%`;
}
