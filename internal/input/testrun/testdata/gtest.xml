<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="1" disabled="1" errors="0" time="0" timestamp="2027-01-01T01:17:44.189" name="AllTests">
  <testsuite name="Cart" tests="4" failures="1" disabled="1" skipped="1" errors="0" time="0" timestamp="2027-01-01T01:17:44.189">
    <testcase name="Adds" file="cart_test.cc" line="3" status="run" result="completed" time="0" timestamp="2027-01-01T01:17:44.189" classname="Cart" />
    <testcase name="Fails" file="cart_test.cc" line="4" status="run" result="completed" time="0" timestamp="2027-01-01T01:17:44.189" classname="Cart">
      <failure message="cart_test.cc:4&#x0A;Expected equality of these values:&#x0A;  1&#x0A;  2" type=""><![CDATA[cart_test.cc:4
Expected equality of these values:
  1
  2]]></failure>
    </testcase>
    <testcase name="Ships" file="cart_test.cc" line="5" status="run" result="skipped" time="0" timestamp="2027-01-01T01:17:44.189" classname="Cart">
      <skipped message="cart_test.cc:5&#x0A;no carrier"><![CDATA[cart_test.cc:5
no carrier]]></skipped>
    </testcase>
    <testcase name="DISABLED_Rounds" file="cart_test.cc" line="6" status="notrun" result="suppressed" time="0" timestamp="1970-01-01T00:00:00.000" classname="Cart" />
  </testsuite>
  <testsuite name="Database" tests="1" failures="0" disabled="0" skipped="1" errors="0" time="0" timestamp="2027-01-01T01:17:44.189">
    <testcase name="Works" file="cart_test.cc" line="11" status="run" result="skipped" time="0" timestamp="1970-01-01T00:00:00.000" classname="Database">
      <skipped message="cart_test.cc:11&#x0A;"><![CDATA[cart_test.cc:11
]]></skipped>
    </testcase>
  </testsuite>
  <testsuite name="Printer" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0" timestamp="2027-01-01T01:17:44.189">
    <testcase name="Works" file="cart_test.cc" line="16" status="run" result="completed" time="0" timestamp="2027-01-01T01:17:44.189" classname="Printer" />
  </testsuite>
</testsuites>
