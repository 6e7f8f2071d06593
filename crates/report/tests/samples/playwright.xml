<testsuites id="" name="" tests="4" failures="1" skipped="1" errors="0" time="5.8587">
<testsuite name="account.spec.js" timestamp="2027-01-03T01:49:42.812Z" hostname="" tests="4" failures="1" skipped="1" time="1.457" errors="0">
<testcase name="greets the admin" classname="account.spec.js" time="0.583">
</testcase>
<testcase name="exports the account" classname="account.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="greets the editor" classname="account.spec.js" time="0.35">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/account-greets-the-editor/error-context.md]]
]]>
</system-out>
<rerunFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.503">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: "Hello, editor"
Received: "Hello, admin"
    at /app/account.spec.js:14:57]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/account-greets-the-editor-retry1/error-context.md]]
]]>
</system-out>
</rerunFailure>
<failure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe">
<![CDATA[  account.spec.js:11:1 › greets the editor @red ────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "Hello, editor"
    Received: "Hello, admin"

      12 |   await page.goto('/');
      13 |   await page.getByRole('button', { name: 'Sign out' }).waitFor();
    > 14 |   expect(await page.getByRole('heading').textContent()).toBe('Hello, editor');
         |                                                         ^
      15 | });
      16 |
      17 | test('passes the second time', { tag: '@red' }, () => {
        at /app/account.spec.js:14:57

    Error Context: ../test-results/account-greets-the-editor/error-context.md

    Retry #1 ───────────────────────────────────────────────────────────────────────────────────────

    Error: expect(received).toBe(expected) // Object.is equality

    Expected: "Hello, editor"
    Received: "Hello, admin"

      12 |   await page.goto('/');
      13 |   await page.getByRole('button', { name: 'Sign out' }).waitFor();
    > 14 |   expect(await page.getByRole('heading').textContent()).toBe('Hello, editor');
         |                                                         ^
      15 | });
      16 |
      17 | test('passes the second time', { tag: '@red' }, () => {
        at /app/account.spec.js:14:57

    Error Context: ../test-results/account-greets-the-editor-retry1/error-context.md
]]>
</failure>
</testcase>
<testcase name="passes the second time" classname="account.spec.js" time="0.007">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.014">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at /app/account.spec.js:18:29]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/account-passes-the-second-time/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
</testsuite>
</testsuites>