/**
 * False for the second click of a double click. The first often replaces what is under the pointer, and the second
 * must not press the replacement.
 */
export const isFirstClick = (event: MouseEvent) => event.detail <= 1;
