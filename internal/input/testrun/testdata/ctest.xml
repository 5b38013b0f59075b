<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="10"
	failures="2"
	disabled="1"
	skipped="6"
	hostname=""
	time="0"
	timestamp="2027-01-01T01:17:35"
	>
	<testcase name="passes" classname="passes" time="0.00376089" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="fails" classname="fails" time="0.00802025" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
	<testcase name="missing" classname="missing" time="0" status="notrun">
		<skipped message="Unable to find executable"/>
		<system-out>Unable to find executable: ./absent</system-out>
	</testcase>
	<testcase name="needs_file" classname="needs_file" time="0" status="notrun">
		<skipped message="Required Files Missing"/>
		<system-out>Unable to find required file: absent.txt</system-out>
	</testcase>
	<testcase name="needs_fixture" classname="needs_fixture" time="0" status="notrun">
		<skipped message="Fixture dependency failed"/>
		<system-out>Failed test dependencies: fails</system-out>
	</testcase>
	<testcase name="needs_folder" classname="needs_folder" time="0" status="notrun">
		<skipped message="Failed to change working directory"/>
		<system-out>Failed to change working directory to /absent : No such file or directory</system-out>
	</testcase>
	<testcase name="off" classname="off" time="0" status="disabled">
		<system-out>Disabled</system-out>
	</testcase>
	<testcase name="skips_by_code" classname="skips_by_code" time="0.00776279" status="notrun">
		<skipped message="SKIP_RETURN_CODE=1"/>
		<system-out></system-out>
	</testcase>
	<testcase name="skips_by_text" classname="skips_by_text" time="0.0111151" status="notrun">
		<skipped message="SKIP_REGULAR_EXPRESSION_MATCHED"/>
		<system-out>later
</system-out>
	</testcase>
	<testcase name="hangs" classname="hangs" time="0.209564" status="fail">
		<failure message=""/>
		<system-out></system-out>
	</testcase>
</testsuite>
