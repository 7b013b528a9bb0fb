export const upTo = (n: number): number => (n * (n + 1)) / 2;
