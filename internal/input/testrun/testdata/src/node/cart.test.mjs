import assert from "node:assert";
import { after, before, describe, it, test } from "node:test";

describe("Cart", () => {
  it("is empty", () => assert.fail("has one"));
  describe("with tax", () => it("is empty", () => {}));
  it.skip("ships", () => {});
  it.todo("rounds", () => assert.fail("not yet"));
});
describe("Invoice", () => it("is empty", () => {}));
describe("Teardown", () => {
  after(() => assert.fail("still open"));
  it("works", () => {});
});
describe("Setup", () => {
  before(() => assert.fail("no database"));
  it("works", () => {});
});
test("parent", async (t) => {
  await t.test("child", () => {});
  assert.fail("after the child");
});
test("loads", () => {});
