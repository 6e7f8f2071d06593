<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="shop.CartTest" time="0.059" tests="6" errors="1" skipped="1" failures="2">
  <properties>
  </properties>
  <testcase name="totals" classname="shop.CartTest" time="0.006">
    <failure message="expected:&lt;2&gt; but was:&lt;1&gt;" type="java.lang.AssertionError"><![CDATA[java.lang.AssertionError: expected:<2> but was:<1>
	at shop.CartTest.totals(CartTest.java:6)
]]></failure>
    <system-out><![CDATA[&amp#27;[31mtotal is 1&amp#27;[0m
]]></system-out>
    <rerunFailure message="expected:&lt;2&gt; but was:&lt;1&gt;" type="java.lang.AssertionError">
      <stackTrace><![CDATA[java.lang.AssertionError: expected:<2> but was:<1>
	at shop.CartTest.totals(CartTest.java:6)
]]></stackTrace>
      <system-out><![CDATA[&amp#27;[31mtotal is 1&amp#27;[0m
]]></system-out>
    </rerunFailure>
  </testcase>
  <testcase name="adds" classname="shop.CartTest" time="0"/>
  <testcase name="ships" classname="shop.CartTest" time="0">
    <skipped message="later"/>
  </testcase>
  <testcase name="retries" classname="shop.CartTest" time="0">
    <flakyError message="not yet" type="java.lang.IllegalStateException">
      <stackTrace>java.lang.IllegalStateException: not yet
	at shop.CartTest.retries(CartTest.java:7)
</stackTrace>
    </flakyError>
  </testcase>
</testsuite>
