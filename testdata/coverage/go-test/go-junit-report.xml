<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="8" errors="3" failures="2" skipped="1">
	<testsuite name="example.org/shop/setup" tests="1" failures="0" errors="1" id="0" time="0.000" timestamp="2026-12-29T22:44:16Z">
		<testcase name="[setup failed]" classname="example.org/shop/setup" time="0.000">
			<error message="Build error"><![CDATA[setup/a_test.go:3:8: no required module provides package example.org/shop/none; to add it:
	go get example.org/shop/none]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.org/shop/boom" tests="1" failures="0" errors="1" id="1" time="0.007" timestamp="2026-12-29T22:44:16Z">
		<testcase name="Failure" classname="example.org/shop/boom" time="0.000">
			<error message="Runtime error"></error>
		</testcase>
	</testsuite>
	<testsuite name="example.org/shop/broken" tests="1" failures="0" errors="1" id="2" time="0.000" timestamp="2026-12-29T22:44:16Z">
		<testcase name="[build failed]" classname="example.org/shop/broken" time="0.000">
			<error message="Build error"><![CDATA[broken/a_test.go:3:28: undefined: missing
panic: no settings

goroutine 1 [running]:
example.org/shop/boom.init.0()
	example.org/shop/boom/a_test.go:3 +0x25]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.org/shop/good" tests="5" failures="2" errors="0" id="3" skipped="1" time="0.003" timestamp="2026-12-29T22:44:16Z">
		<testcase name="TestAdds" classname="example.org/shop/good" time="0.000">
			<system-out><![CDATA[    a_test.go:3: fine]]></system-out>
		</testcase>
		<testcase name="TestTable" classname="example.org/shop/good" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestTable/one" classname="example.org/shop/good" time="0.000"></testcase>
		<testcase name="TestTable/two_words" classname="example.org/shop/good" time="0.000">
			<failure message="Failed"><![CDATA[    a_test.go:6: got 3
        want 2]]></failure>
		</testcase>
		<testcase name="TestLater" classname="example.org/shop/good" time="0.000">
			<skipped message="Skipped"><![CDATA[    a_test.go:8: later]]></skipped>
		</testcase>
	</testsuite>
</testsuites>
