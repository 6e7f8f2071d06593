<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="2" errors="1" time="0.155943">
	<testsuite tests="4" failures="2" time="0.002000" name="shop/cart" timestamp="2027-01-03T01:58:53Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop/cart" name="TestTotals/empty" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotals/empty&#xA;    cart_test.go:4: �[31mgot 1, want 2�[0m&#xA;    --- FAIL: TestTotals/empty (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestTotals" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotals&#xA;--- FAIL: TestTotals (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop/cart" name="TestShips" time="0.000000">
			<skipped message="=== RUN   TestShips&#xA;    cart_test.go:5: later&#xA;--- SKIP: TestShips (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop/cart" name="TestAdds" time="0.000000"></testcase>
	</testsuite>
</testsuites>