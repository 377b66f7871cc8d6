import { isStorable } from '../platform/text.ts';
import { type Content, isPassage } from './content.ts';
import type { BadRecord, ExampleDraft } from './example-draft.ts';

const MAX_KEY_LENGTH = 500;
const MAX_CHOICES = 26;

function contentProblem(content: Content, isOpen: boolean): string | null {
  if (isPassage(content)) return content.text.trim() ? null : 'the passage is empty';
  if (!content.question.trim()) return 'the question is empty';
  if (content.references.length === 0 && !isOpen && !content.tools && !content.attempt)
    return 'there is no reference answer';
  if (content.references.some((reference) => !reference.trim())) return 'a reference answer is empty';
  return content.choices && content.choices.length > MAX_CHOICES ? `there are more than ${MAX_CHOICES} choices` : null;
}

function problemOf({ key, tags }: ExampleDraft): string | null {
  if (key === '' || (key && key.length > MAX_KEY_LENGTH)) return `a key needs 1 to ${MAX_KEY_LENGTH} characters`;
  if (![key ?? '', ...Object.entries(tags).flat()].every(isStorable))
    return 'a key or tag holds a NUL or a lone surrogate';
  return null;
}

/** What holds for an example from any source. */
export function checkDraft(draft: ExampleDraft | BadRecord, isOpen: boolean): ExampleDraft | BadRecord {
  const problem = 'problem' in draft ? null : (contentProblem(draft.content, isOpen) ?? problemOf(draft));
  return problem ? { where: draft.where, problem } : draft;
}
