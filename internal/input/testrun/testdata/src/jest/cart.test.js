describe("Cart", () => {
  test("adds", () => {});
  test("twice", () => expect(1).toBe(2));
  test("twice", () => {});
  test.skip("ships", () => {});
  test.todo("rounds");
});
test("", () => {});
test("loads", () => {});
