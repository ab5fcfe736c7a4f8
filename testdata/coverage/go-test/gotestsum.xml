<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="5" errors="3" time="0.364452">
	<testsuite tests="0" failures="0" time="0.000000" name="" timestamp="0001-01-01T00:00:00Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.008000" name="example.org/shop/boom" timestamp="2026-12-29T22:26:44Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">panic: no settings&#xA;&#xA;goroutine 1 [running]:&#xA;example.org/shop/boom.init.0()&#xA;&#x9;example.org/shop/boom/a_test.go:3 +0x25&#xA;FAIL&#x9;example.org/shop/boom&#x9;0.007s&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.org/shop/broken" timestamp="2026-12-29T22:26:44Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.org/shop/broken [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="5" failures="2" skipped="1" time="0.006000" name="example.org/shop/good" timestamp="2026-12-29T22:26:44Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.org/shop/good" name="TestTable/two_words" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable/two_words&#xA;    a_test.go:6: got 3&#xA;        want 2&#xA;--- FAIL: TestTable/two_words (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.org/shop/good" name="TestTable" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTable&#xA;--- FAIL: TestTable (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.org/shop/good" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    a_test.go:8: later&#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.org/shop/good" name="TestAdds" time="0.000000"></testcase>
		<testcase classname="example.org/shop/good" name="TestTable/one" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.org/shop/setup" timestamp="2026-12-29T22:26:44Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.org/shop/setup [setup failed]&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>