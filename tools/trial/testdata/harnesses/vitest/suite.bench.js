import { bench } from "vitest";
import { more, workloads } from "./work.js";

workloads.forEach((work, index) => {
  // 5% more work is 105 calls for each 100 iterations.
  const step = 100 + more[index];
  let due = 0;
  bench(`${index}_${work.name}`, () => {
    for (due += step; due >= 100; due -= 100) globalThis.sink = work();
  });
});
