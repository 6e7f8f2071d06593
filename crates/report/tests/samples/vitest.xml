<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="9" failures="3" errors="0" time="0.030590789">
    <testsuite name="a.test.mjs" timestamp="2027-01-03T01:50:52.198Z" tests="8" failures="2" errors="0" skipped="3" time="0.030590789">
        <testcase classname="a.test.mjs" name="cart &gt; adds" time="0.001568586">
        </testcase>
        <testcase classname="a.test.mjs" name="cart &gt; totals" time="0.016316451">
            <failure message="expected 1 to be 2 // Object.is equality" type="AssertionError">
AssertionError: expected 1 to be 2 // Object.is equality

- Expected
+ Received

- 2
+ 1

 ❯ a.test.mjs:2:78
            </failure>
            <failure message="expected &apos;a&apos; to be &apos;b&apos; // Object.is equality" type="AssertionError">
AssertionError: expected &apos;a&apos; to be &apos;b&apos; // Object.is equality

Expected: &quot;b&quot;
Received: &quot;a&quot;

 ❯ a.test.mjs:2:103
            </failure>
        </testcase>
        <testcase classname="a.test.mjs" name="cart &gt; ships" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.mjs" name="cart &gt; later" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.mjs" name="cart &gt; retries" time="0.001208893">
        </testcase>
        <testcase classname="a.test.mjs" name="db &gt; reads" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.mjs" name="leaks" time="0.000198932">
        </testcase>
        <testcase classname="a.test.mjs" name="db" time="0.006347301">
            <failure message="no db" type="Error">
Error: no db
 ❯ a.test.mjs:3:42
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="b.test.mjs" timestamp="2027-01-03T01:50:52.209Z" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="b.test.mjs" name="b.test.mjs" time="0">
            <failure message="broken import" type="Error">
Error: broken import
 ❯ b.test.mjs:1:7
            </failure>
        </testcase>
    </testsuite>
</testsuites>
