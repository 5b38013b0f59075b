import { expect, test } from "@playwright/test";

test("shows the form", () => expect(test.info().project.name).not.toBe("webkit"));
test("flaky", () => expect(test.info().retry).toBe(1));
test.fixme("remembers", () => {});
