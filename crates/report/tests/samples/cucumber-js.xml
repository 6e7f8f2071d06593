<?xml version="1.0"?>
<testsuite name="Cucumber" time="0.099" tests="8" skipped="1" failures="4" errors="0" timestamp="2027-01-03T01:59:21.672Z">
  <testcase classname="The API" name="&lt;path> answers &lt;status> - #1.1: / answers 200" time="0.051">
    <system-out><![CDATA[When I get "/"..............................................................passed
Then the status is 200......................................................passed]]></system-out>
  </testcase>
  <testcase classname="The API" name="&lt;path> answers &lt;status> - #1.2: /api/me answers 401" time="0.004">
    <system-out><![CDATA[When I get "/api/me"........................................................passed
Then the status is 401......................................................passed]]></system-out>
  </testcase>
  <testcase classname="The API" name="A stranger has an account" time="0.007">
    <failure type="AssertionError" message="Expected values to be strictly equal:&#xA;&#xA;401 !== 200&#xA;"><![CDATA[AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

401 !== 200

    + expected - actual

    -401
    +200

    at World.<anonymous> (file:///app/legacy/steps.js:13:10)]]></failure>
    <system-out><![CDATA[When I get "/api/me"........................................................passed
Then the status is 200......................................................failed]]></system-out>
  </testcase>
  <testcase classname="The API" name="Undefined" time="0.003">
    <failure/>
    <system-out><![CDATA[When nobody wrote this step.................................................undefined]]></system-out>
  </testcase>
  <testcase classname="The API" name="Pending" time="0">
    <failure/>
    <system-out><![CDATA[When this step is half written..............................................pending]]></system-out>
  </testcase>
  <testcase classname="The API" name="Ambiguous" time="0.009">
    <failure><![CDATA[Multiple step definitions match:
  two definitions match - legacy/steps.js:18
  /^two definitions/    - legacy/steps.js:19]]></failure>
    <system-out><![CDATA[When two definitions match..................................................ambiguous]]></system-out>
  </testcase>
  <testcase classname="The API" name="Passes the second time" time="0.001">
    <system-out><![CDATA[When this has been tried before.............................................passed]]></system-out>
  </testcase>
  <testcase classname="The API" name="Skipped by a step" time="0.003">
    <skipped/>
    <system-out><![CDATA[When I get "/"..............................................................passed
Then the rest is skipped....................................................skipped]]></system-out>
  </testcase>
</testsuite>