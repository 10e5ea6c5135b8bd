/** Lists each item once, so that the cache can name it by its place. */
export class Numbering<T> {
  readonly items: T[] = [];
  private readonly places = new Map<T, number>();

  of(items: readonly T[]): number[] {
    return items.map((item) => {
      if (!this.places.has(item)) this.places.set(item, this.items.push(item) - 1);
      return this.places.get(item) as number;
    });
  }
}
