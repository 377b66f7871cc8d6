const HAS_MARKUP = /[\\*_`{}$<]/;
const STYLE_COMMAND = /\\(?:boxed|fbox|text(?:bf|it|rm|normal)?|math(?:rm|bf|it)|mbox|bf|displaystyle|left|right)\b ?/g;
const FRACTION = /\\[dtc]?frac ?(?:\{([^{}]*)\}|(\d)) ?(?:\{([^{}]*)\}|(\d))/g;
const SYMBOLS: Record<string, string> = {
  times: '×',
  cdot: '×',
  div: '÷',
  approx: '≈',
  pm: '±',
  pi: 'π',
  sqrt: '√',
  circ: '°',
  ldots: '...',
  dots: '...',
  euro: '€',
  pounds: '£',
  quad: ' ',
  qquad: ' ',
  Rightarrow: ', so ',
  implies: ', so ',
};

/** Reduces markdown, LaTeX and inline HTML to what a reader sees. For short texts: the time can be quadratic. */
export function stripMarkup(text: string): string {
  if (!HAS_MARKUP.test(text)) return text;
  return (/[\\{}]/.test(text) ? stripLatex(text) : text)
    .replace(/<<[^<>]*>>|<\/?(?:b|i|u|em|strong|code|answer)>/g, '')
    .replace(/(?<=\d)\*\*(?=\d)/g, '^')
    .replace(/\*{2,}|__|`|\$\$/g, '')
    .replace(/(?<![\w)])([*_])(?=\S)([^*_]*[^\s*_])\1(?!\w)/g, '$2')
    .replace(/(?<!\w)\$([^$]*[^\s$(-])\$(?!\d)/g, '$1');
}

/** The passages in bold, without the markup. */
export function boldPassages(text: string): string[] {
  return Array.from(text.matchAll(/\*\*([^*\n]{1,200})\*\*/g), (match) => stripMarkup(match[1]!).trim());
}

function stripLatex(text: string): string {
  return text
    .replace(/\{,\}|,\\!/g, ',')
    .replace(/(?<=\d)\\[,;: ](?=\d{3})/g, '')
    .replace(/\\\\|\\[,;:! ]|&(?= ?=)/g, ' ')
    .replace(/\\[()[\]]/g, '')
    .replace(/\\([$%&#_])/g, '$1')
    .replace(STYLE_COMMAND, '')
    .replace(/\\(?:overline|bar)\{(\d+)\}/g, (_, digits: string) => `${digits.repeat(3)}...`)
    .replace(FRACTION, (_, a?: string, b?: string, c?: string, d?: string) => ` ${term(a ?? b!)}/${term(c ?? d!)}`)
    .replace(/\\([a-zA-Z]+)/g, (command, name: string) => (Object.hasOwn(SYMBOLS, name) ? SYMBOLS[name]! : command))
    .replace(/[{}]/g, '')
    .replace(/\^°/g, '°')
    .replace(/(?<=^|[^\d\s] ?)- (?=\d+\/)/g, '-')
    .replace(/ {2,}/g, ' ');
}

function term(text: string): string {
  return /^-?[\d.,]+$/.test(text.trim()) ? text.trim() : `(${text})`;
}
