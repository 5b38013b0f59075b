<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="16" failures="6" errors="0" time="0.131248036">
    <testsuite name="broken.test.js" timestamp="2027-01-01T01:16:33.934Z" hostname="host" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.js" name="broken.test.js" time="0">
            <failure message="Cannot find module &apos;./absent&apos;
Require stack:
- /src/vitest/broken.test.js" type="Error">
Error: Cannot find module &apos;./absent&apos;
Require stack:
- /src/vitest/broken.test.js
 ❯ broken.test.js:1:1

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;MODULE_NOT_FOUND&apos;, requireStack: [ &apos;/src/vitest/broken.test.js&apos; ] }
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="cart.test.js" timestamp="2027-01-01T01:16:33.992Z" hostname="host" tests="7" failures="1" errors="0" skipped="2" time="0.032615069">
        <testcase classname="cart.test.js" name="Cart &gt; adds" time="0.001485919">
        </testcase>
        <testcase classname="cart.test.js" name="Cart &gt; twice" time="0.026552742">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ cart.test.js:3:33
            </failure>
        </testcase>
        <testcase classname="cart.test.js" name="Cart &gt; twice" time="0.000370745">
        </testcase>
        <testcase classname="cart.test.js" name="Cart &gt; ships" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="Cart &gt; rounds" time="0">
            <skipped/>
        </testcase>
        <testcase classname="cart.test.js" name="" time="0.000140814">
        </testcase>
        <testcase classname="cart.test.js" name="loads" time="0.000120676">
        </testcase>
    </testsuite>
    <testsuite name="user.test.js" timestamp="2027-01-01T01:16:34.072Z" hostname="host" tests="4" failures="2" errors="0" skipped="0" time="0.038654003">
        <testcase classname="user.test.js" name="flaky" time="0.026134848">
        </testcase>
        <testcase classname="user.test.js" name="loads" time="0.003128761">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ user.test.js:3:31
            </failure>
        </testcase>
        <testcase classname="user.test.js" name="Teardown &gt; works" time="0.000231134">
        </testcase>
        <testcase classname="user.test.js" name="Teardown" time="0.00205671">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ user.test.js:5:28
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="user.test.js" timestamp="2027-01-01T01:16:34.132Z" hostname="host" tests="4" failures="2" errors="0" skipped="0" time="0.059978964">
        <testcase classname="user.test.js" name="flaky" time="0.046033713">
        </testcase>
        <testcase classname="user.test.js" name="loads" time="0.002979242">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ user.test.js:3:31
            </failure>
        </testcase>
        <testcase classname="user.test.js" name="Teardown &gt; works" time="0.00030935">
        </testcase>
        <testcase classname="user.test.js" name="Teardown" time="0.007570368">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ user.test.js:5:28
            </failure>
        </testcase>
    </testsuite>
</testsuites>
