let calls = 0;
test("flaky", { retry: 1 }, () => expect(calls++).toBe(1));
test("loads", () => expect(1).toBe(2));
describe("Teardown", () => {
  afterAll(() => expect(1).toBe(2));
  test("works", () => {});
});
