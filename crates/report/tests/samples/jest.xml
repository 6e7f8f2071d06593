<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="5" failures="1" errors="1" time="1">
  <testsuite name="cart" errors="0" failures="1" skipped="1" timestamp="2027-01-03T01:50:54" time="0.603" tests="5">
    <testcase classname="cart adds" name="cart adds" time="0.006">
    </testcase>
    <testcase classname="cart totals" name="cart totals" time="0.007">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: 2
Received: 1
    at Object.toBe (/app/j/a.test.js:1:73)
    at Promise.finally.completed (/app/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/app/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/app/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/app/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/app/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/app/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/app/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/app/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/app/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/app/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/app/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/app/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
    <testcase classname="cart ships" name="cart ships" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart later" name="cart later" time="0">
    </testcase>
    <testcase classname="cart adds" name="cart adds" time="0.001">
    </testcase>
    <testcase classname="db reads" name="db reads" time="0.001">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: no db\n    at Object.&lt;anonymous&gt; (/app/j/a.test.js:2:41)\n    at Promise.finally.completed (/app/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (/app/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)\n    at _callCircusHook (/app/node_modules/jest-circus/build/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (/app/node_modules/jest-circus/build/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at _runTestsForDescribeBlockOnce (/app/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)\n    at _runTestsForDescribeBlock (/app/node_modules/jest-circus/build/jestAdapterInit.js:824:5)\n    at run (/app/node_modules/jest-circus/build/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (/app/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)\n    at jestAdapter (/app/node_modules/jest-circus/build/runner.js:111:19)\n    at runTestInternal (/app/node_modules/jest-runner/build/index.js:247:16)\n    at runTest (/app/node_modules/jest-runner/build/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
  <testsuite name="j/b.test.js" errors="1" failures="0" skipped="0" timestamp="1970-01-01T00:00:00" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="j/b.test.js" time="0">
      <error>  ● Test suite failed to run

    broken import

    &gt; 1 | throw new Error(&quot;broken import&quot;)
        |       ^
      2 |

      at Object.&lt;anonymous&gt; (j/b.test.js:1:7)
</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="j/b.test.js" time="0">
      <failure>{}</failure>
    </testcase>
  </testsuite>
</testsuites>