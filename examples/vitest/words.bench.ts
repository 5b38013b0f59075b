import { bench, describe } from "vitest";
import { countWords } from "./words";

describe("countWords", () => {
  for (const size of [100, 10_000]) {
    const text = Array.from({ length: size }, (_, i) => `word${(i * i) % 997}`).join(" ");
    bench(`${size} words`, () => {
      countWords(text);
    });
  }
});
