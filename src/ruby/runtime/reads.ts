/** Asks for one piece of a VM's state by name, and changes nothing. */
export type Question<Holder> = (holder: Holder, name: string) => unknown;

/** Told of each method, constant, variable and written file that code looks for, even where there is none. */
export interface ReadObserver {
  note<Holder>(question: Question<Holder>, holder: Holder, name: string): void;
}
