<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" tests="4" failures="1">
    <testcase classname="tests.test_fare" name="test_infant" time="0.001"/>
    <testcase classname="tests.test_fare" name="test_adult" time="0.002"/>
    <testcase classname="tests.test_fare" name="test_senior" time="0.003">
      <failure message="assert 100 == 150">&gt;   assert fare(70, 2) == 150
E   assert 100 == 150

tests/test_fare.py:13: AssertionError</failure>
    </testcase>
    <testcase classname="tests.test_fare" name="test_day_pass" time="0.004"/>
  </testsuite>
</testsuites>
