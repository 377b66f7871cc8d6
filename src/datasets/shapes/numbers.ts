export type DecimalMark = 'POINT' | 'COMMA';

const GROUPED: Record<DecimalMark, RegExp> = {
  POINT: /^([-−]?)(\d*|[1-9]\d{0,2}(?:[, '’\u00a0\u202f]\d{3})+)(?:\.(\d+))?(?:[eE]([+-]?\d\d?))?$/,
  COMMA: /^([-−]?)(\d*|[1-9]\d{0,2}(?:[. '’\u00a0\u202f]\d{3})+)(?:,(\d+))?(?:[eE]([+-]?\d\d?))?$/,
};

/** The number without grouping, exponent or trailing zeros, or null if the text is none. Leading zeros stay. */
export function plainNumber(text: string, mark: DecimalMark): string | null {
  const [, sign, grouped = '', decimals = '', exponent] = GROUPED[mark].exec(text) ?? [];
  if (grouped === '' && decimals === '') return null;
  const whole = grouped.replace(/\D/g, '') || '0';
  const point = whole.length + Number(exponent ?? 0);
  const digits = '0'.repeat(Math.max(0, 1 - point)) + (whole + decimals).padEnd(point, '0');
  const before = digits.slice(0, Math.max(1, point));
  let end = digits.length;
  while (end > before.length && digits[end - 1] === '0') end--;
  return (
    (sign ? '-' : '') +
    (exponent ? before.replace(/^0+(?=\d)/, '') : before) +
    (end > before.length ? `.${digits.slice(before.length, end)}` : '')
  );
}

/** Drops the `.0` that a whole number gains in a column of floats. */
export function wholeNumber(text: string): string {
  return text.endsWith('0') ? text.replace(/^(-?\d+)\.0+$/, '$1') : text;
}
