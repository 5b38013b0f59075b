<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="broken.test.mjs" time="0.374572" classname="test" file="/src/node/broken.test.mjs" failure="test failed">
		<failure type="testCodeFailure" message="test failed">
[Error: test failed] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: 'test failed', exitCode: 1, signal: null }
		</failure>
	</testcase>
	<testsuite name="Cart" time="0.020934" disabled="0" errors="0" tests="4" failures="2" skipped="2" hostname="host">
		<testcase name="is empty" time="0.007381" classname="test" file="/src/node/cart.test.mjs" failure="has one">
			<failure type="testCodeFailure" message="has one">
Error [ERR_TEST_FAILURE]: has one
    at new Promise (&lt;anonymous>)
    at Array.map (&lt;anonymous>) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: has one
      at TestContext.&lt;anonymous> (file:///src/node/cart.test.mjs:5:31)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Test.start (node:internal/test_runner/test:1177:17)
      at node:internal/test_runner/test:1769:71
      at node:internal/per_context/primordials:466:82
      at new Promise (&lt;anonymous>)
      at new SafePromise (node:internal/per_context/primordials:435:3)
      at node:internal/per_context/primordials:466:9
      at Array.map (&lt;anonymous>) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
		<testsuite name="with tax" time="0.000934" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="host">
			<testcase name="is empty" time="0.000499" classname="test" file="/src/node/cart.test.mjs"/>
		</testsuite>
		<testcase name="ships" time="0.005867" classname="test" file="/src/node/cart.test.mjs">
			<skipped type="skipped" message="true"/>
		</testcase>
		<testcase name="rounds" time="0.000651" classname="test" file="/src/node/cart.test.mjs" failure="not yet">
			<skipped type="todo" message="true"/>
			<failure type="testCodeFailure" message="not yet">
[Error [ERR_TEST_FAILURE]: not yet] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: not yet
      at TestContext.&lt;anonymous> (file:///src/node/cart.test.mjs:8:34)
      at Test.runInAsyncScope (node:async_hooks:227:14)
      at Test.run (node:internal/test_runner/test:1306:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:897:18)
      at Test.postRun (node:internal/test_runner/test:1447:19)
      at Test.run (node:internal/test_runner/test:1372:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:897:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: undefined,
    expected: undefined,
    operator: 'fail',
    diff: 'simple'
  }
}
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="Invoice" time="0.001295" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="host">
		<testcase name="is empty" time="0.000955" classname="test" file="/src/node/cart.test.mjs"/>
	</testsuite>
	<testsuite name="Teardown" time="0.002449" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="host">
		<testcase name="works" time="0.000553" classname="test" file="/src/node/cart.test.mjs"/>
	</testsuite>
	<testsuite name="Setup" time="0.000671" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="host">
		<testcase name="works" time="0.000000" classname="test" file="/src/node/cart.test.mjs" failure="test did not finish before its parent and was cancelled">
			<failure type="cancelledByParent" message="test did not finish before its parent and was cancelled">
[Error [ERR_TEST_FAILURE]: test did not finish before its parent and was cancelled] { code: 'ERR_TEST_FAILURE', failureType: 'cancelledByParent', cause: 'test did not finish before its parent and was cancelled' }
			</failure>
		</testcase>
	</testsuite>
	<testsuite name="parent" time="0.008568" disabled="0" errors="0" tests="1" failures="0" skipped="0" hostname="host">
		<testcase name="child" time="0.005081" classname="test" file="/src/node/cart.test.mjs"/>
	</testsuite>
	<testcase name="loads" time="0.000442" classname="test" file="/src/node/cart.test.mjs"/>
	<testcase name="loads" time="0.003619" classname="test" file="/src/node/user.test.mjs"/>
	<!-- tests 12 -->
	<!-- suites 5 -->
	<!-- pass 6 -->
	<!-- fail 3 -->
	<!-- cancelled 1 -->
	<!-- skipped 1 -->
	<!-- todo 1 -->
	<!-- duration_ms 1580.489336 -->
</testsuites>
