<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="9" failures="2" errors="0" time="2.961">
  <testsuite name="Cart" errors="0" failures="1" skipped="1" timestamp="2027-01-01T01:16:17" time="1.471" tests="6">
    <testcase classname="Cart adds" name="Cart adds" time="0.009">
    </testcase>
    <testcase classname="Cart twice" name="Cart twice" time="0.011">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/src/jest/cart.test.js:3:33)
    at Promise.finally.completed (/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="Cart twice" name="Cart twice" time="0.001">
    </testcase>
    <testcase classname="Cart ships" name="Cart ships" time="0">
      <skipped/>
    </testcase>
    <testcase classname="Cart rounds" name="Cart rounds" time="0">
    </testcase>
    <testcase classname=" " name=" " time="0.001">
    </testcase>
    <testcase classname=" loads" name=" loads" time="0.004">
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="1" skipped="0" timestamp="2027-01-01T01:16:18" time="0.38" tests="3">
    <testcase classname=" flaky" name=" flaky" time="0.011">
    </testcase>
    <testcase classname=" loads" name=" loads" time="0.001">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/src/jest/user.test.js:4:31)
    at Promise.finally.completed (/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/src/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/src/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at rerunTest (/src/node_modules/jest-circus/build/jestAdapterInit.js:977:7)
    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1033:5)
    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/src/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/src/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/src/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="Teardown works" name="Teardown works" time="0.008">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 2\nReceived: 1\n    at Object.toBe (/src/jest/user.test.js:6:28)\n    at Promise.finally.completed (/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)\n    at _callCircusHook (/src/node_modules/jest-circus/build/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at _runTestsForDescribeBlockOnce (/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)\n    at _runTestsForDescribeBlock (/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at run (/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)\n    at jestAdapter (/src/node_modules/jest-circus/build/runner.js:111:19)\n    at runTestInternal (/src/node_modules/jest-runner/build/index.js:247:16)\n    at runTest (/src/node_modules/jest-runner/build/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>