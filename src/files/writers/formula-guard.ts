/**
 * Keeps a spreadsheet from running a cell as a formula. Text that starts with the guard itself is guarded too, and
 * so is empty text, which would look like null: that makes the guard reversible.
 */
export function guardCell(text: string): string {
  return /^([=+\-@\t\r']|$)/.test(text) ? `'${text}` : text;
}

export function unguardCell(cell: string): string | null {
  if (cell === '') return null;
  return cell.startsWith("'") && guardCell(cell.slice(1)) === cell ? cell.slice(1) : cell;
}
