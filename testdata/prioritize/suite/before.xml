<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="depot">
  <testcase classname="depot.CacheTest" name="evicts" time="1"/>
  <testcase classname="depot.CacheTest" name="fills" time="2"/>
  <testcase classname="depot.ServerTest" name="binds" time="3"/>
  <testcase classname="depot.ServerTest" name="serves" time="5"/>
</testsuite>
