<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="c" errors="0" failures="1" skipped="1" tests="5" hostname="tbd" time="0.007" timestamp="2027-01-01T01:17:47Z">
    <properties>
      <property name="random-seed" value="1748320544"/>
    </properties>
    <testcase classname="c.global" name="adds" time="0.000" status="run"/>
    <testcase classname="c.global" name="adds/a" time="0.000" status="run"/>
    <testcase classname="c.global" name="adds/b" time="0.000" status="run">
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at c.cc:2
      </failure>
    </testcase>
    <testcase classname="c.global" name="should fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at c.cc:5
      </failure>
    </testcase>
    <testcase classname="c.global" name="skips" time="0.000" status="run">
      <skipped type="SKIP">
SKIPPED
no
at c.cc:3
      </skipped>
    </testcase>
    <testcase classname="c.global" name="may fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="false" type="CHECK">
FAILED:
  CHECK( false )
at c.cc:4
      </failure>
    </testcase>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
