<testsuites id="" name="" tests="6" failures="1" skipped="2" errors="0" time="18.057048">
<testsuite name="login.spec.mjs" timestamp="2027-01-01T01:17:13.387Z" hostname="chromium" tests="3" failures="0" skipped="1" time="0.125" errors="0">
<testcase name="shows the form" classname="login.spec.mjs" time="0.031">
</testcase>
<testcase name="flaky" classname="login.spec.mjs" time="0.018">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.076">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /src/playwright/login.spec.mjs:4:47]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/login-flaky-chromium/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="remembers" classname="login.spec.mjs">
<properties>
<property name="fixme" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
</testsuite>
<testsuite name="login.spec.mjs" timestamp="2027-01-01T01:17:13.387Z" hostname="webkit" tests="3" failures="1" skipped="1" time="0.115" errors="0">
<testcase name="shows the form" classname="login.spec.mjs" time="0.036">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/login-shows-the-form-webkit/error-context.md]]
]]>
</system-out>
<rerunFailure message="expect(received).not.toBe(expected) // Object.is equality" type="expect.not.toBe" time="0.024">
<stackTrace>
<![CDATA[Error: expect(received).not.toBe(expected) // Object.is equality

Expected: not "webkit"
    at /src/playwright/login.spec.mjs:3:67]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/login-shows-the-form-webkit-retry1/error-context.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).not.toBe(expected) // Object.is equality" type="expect.not.toBe">
<![CDATA[  [webkit] › login.spec.mjs:3:1 › shows the form ───────────────────────────────────────────────────

    Error: expect(received).not.toBe(expected) // Object.is equality

    Expected: not "webkit"

      1 | import { expect, test } from "@playwright/test";
      2 |
    > 3 | test("shows the form", () => expect(test.info().project.name).not.toBe("webkit"));
        |                                                                   ^
      4 | test("flaky", () => expect(test.info().retry).toBe(1));
      5 | test.fixme("remembers", () => {});
      6 |
        at /src/playwright/login.spec.mjs:3:67

    Error Context: ../test-results/login-shows-the-form-webkit/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).not.toBe(expected) // Object.is equality

    Expected: not "webkit"

      1 | import { expect, test } from "@playwright/test";
      2 |
    > 3 | test("shows the form", () => expect(test.info().project.name).not.toBe("webkit"));
        |                                                                   ^
      4 | test("flaky", () => expect(test.info().retry).toBe(1));
      5 | test.fixme("remembers", () => {});
      6 |
        at /src/playwright/login.spec.mjs:3:67

    Error Context: ../test-results/login-shows-the-form-webkit-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="flaky" classname="login.spec.mjs" time="0.023">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.032">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /src/playwright/login.spec.mjs:4:47]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/login-flaky-webkit/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
<testcase name="remembers" classname="login.spec.mjs">
<properties>
<property name="fixme" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
</testsuite>
</testsuites>
