const TAG_NAME = '(?:\\w{1,8}:)?(?:think|thinking|reasoning|thought|scratchpad)';

/** Each dialect's opening and closing mark. */
const DIALECTS: [open: string, close: string][] = [
  [`<${TAG_NAME}>`, `</${TAG_NAME}>`],
  // Magistral
  [String.raw`\[THINK\]`, String.raw`\[/THINK\]`],
  // Kimi
  ['◁think▷', '◁/think▷'],
  // OpenThoughts, Sky-T1
  [String.raw`<\|begin_of_thought\|>`, String.raw`<\|end_of_thought\|>`],
  // Command
  [String.raw`<\|START_THINKING\|>`, String.raw`<\|END_THINKING\|>`],
  // Gemma
  [String.raw`<\|channel>thought`, String.raw`<channel\|>`],
  // Granite
  ['^Here is my thought process:', String.raw`(?<=\n)Here is my response:`],
  // gpt-oss, with its special tokens and without
  [String.raw`<\|channel\|>analysis<\|message\|>`, String.raw`<\|channel\|>final<\|message\|>`],
  ['^analysis(?=[^]*assistantfinal)', 'assistantfinal'],
];
const MARK = new RegExp(
  `(${DIALECTS.map(([open]) => open).join('|')})|${DIALECTS.map(([, close]) => close).join('|')}`,
  'gi',
);
/** Every mark without `<` or `◁` holds one of these, which are much faster to look for than the marks. */
const MARK_WORD = /think\]|here is my|assistantfinal/i;
const FRAMING =
  /<\|start\|>assistant|<\|(?:end|return|(?:begin|end)_of_solution|(?:START|END)_RESPONSE)\|>|<\/?response>/g;

/**
 * Separates a model's reasoning from what it says to the user. A closing mark alone ends reasoning that the chat
 * template opened; an opening mark alone starts reasoning that the token limit cut.
 */
export function splitReasoning(text: string): { text: string; reasoning: string | null } {
  if (!text.includes('<') && !text.includes('◁') && !MARK_WORD.test(text)) return { text, reasoning: null };

  let said: string[] = [];
  const thoughts: string[] = [];
  let inside = false;
  let position = 0;
  const end = text.trimEnd().length;

  MARK.lastIndex = 0;
  for (let mark = MARK.exec(text); mark; mark = MARK.exec(text)) {
    const opens = mark[1] !== undefined;
    const before = text.slice(position, mark.index);
    if (inside) thoughts.push(before);
    else if (opens) said.push(before);
    // A closing mark that is repeated after the answer must not swallow it.
    else if (position > 0 && MARK.lastIndex === end) said.push(before);
    else {
      thoughts.push(said.join(''), before);
      said = [];
    }
    inside = opens;
    position = MARK.lastIndex;
  }
  if (position === 0) return { text, reasoning: null };

  (inside ? thoughts : said).push(text.slice(position));
  return { text: join(said, '\n'), reasoning: join(thoughts, '\n\n') || null };
}

function join(parts: string[], separator: string): string {
  return parts
    .map((part) => part.replace(FRAMING, '').trim())
    .filter(Boolean)
    .join(separator);
}
