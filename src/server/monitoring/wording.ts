import type { Answers, Item } from '../../trial/items.ts';

/** An answer as the person saw it. */
export function answerText(item: Item | undefined, value: Answers[string]): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (item?.type === 'scale') return `${value} (1 is ${item.low}, 5 is ${item.high})`;
  if (!item || !('options' in item)) return String(value);
  const labels = [value].flat().map((id) => item.options.find((own) => own.id === id)?.label ?? id);
  return labels.join(', ') || 'None';
}
