import { z } from 'zod';

/** A list that is read only up to its first fault, since zod would describe each of a million. */
export function listOf<Item extends z.ZodType>(item: Item, least: number, most: number) {
  const upToFault = (list: unknown): unknown => {
    if (!Array.isArray(list)) return list;
    const fault = list.findIndex((value, index) => index === most || !item.safeParse(value).success);
    return fault < 0 ? list : list.slice(0, fault + 1);
  };
  return z.preprocess(upToFault, z.array(item).min(least).max(most));
}
