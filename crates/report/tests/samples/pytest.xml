<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="3" failures="5" skipped="1" tests="10" time="0.247" timestamp="2027-01-03T01:51:22.273275+00:00"><testcase classname="py2.test_x" name="test_flaky" time="0.001" /><testcase classname="py2.test_x" name="test_flaky" time="0.000" /><testcase classname="py2.test_x" name="test_always" time="0.000" /><testcase classname="py2.test_x" name="test_always" time="0.000"><failure message="assert 0">@pytest.mark.flaky(reruns=1)
    def test_always():
&gt;       assert 0
E       assert 0

py2/test_x.py:9: AssertionError</failure></testcase><testcase classname="py2.test_x" name="test_both" time="0.000"><failure message="assert 0">bad = None

    def test_both(bad):
&gt;       assert 0
E       assert 0

py2/test_x.py:15: AssertionError</failure></testcase><testcase classname="py2.test_x" name="test_both" time="0.000"><error message="failed on teardown with &quot;RuntimeError: teardown&quot;">@pytest.fixture
    def bad():
        yield
&gt;       raise RuntimeError("teardown")
E       RuntimeError: teardown

py2/test_x.py:13: RuntimeError</error></testcase><testcase classname="py2.test_x" name="test_teardown" time="0.000"><error message="failed on teardown with &quot;RuntimeError: teardown&quot;">@pytest.fixture
    def bad():
        yield
&gt;       raise RuntimeError("teardown")
E       RuntimeError: teardown

py2/test_x.py:13: RuntimeError</error></testcase><testcase classname="py2.test_x" name="test_skip_teardown" time="0.000"><skipped type="pytest.skip" message="no">/app/py2/test_x.py:19: no</skipped><error message="failed on teardown with &quot;RuntimeError: teardown&quot;">@pytest.fixture
    def bad():
        yield
&gt;       raise RuntimeError("teardown")
E       RuntimeError: teardown

py2/test_x.py:13: RuntimeError</error></testcase><testcase classname="py2.test_x" name="test_sub" time="0.009"><failure message="assert 1 == 0">subtests = &lt;_pytest.subtests.Subtests object at 0x7f57eacce0d0&gt;

    def test_sub(subtests):
        for i in range(3):
            with subtests.test(i=i):
&gt;               assert i==0
E               assert 1 == 0

py2/test_x.py:23: AssertionError</failure><failure message="assert 2 == 0">subtests = &lt;_pytest.subtests.Subtests object at 0x7f57eacce0d0&gt;

    def test_sub(subtests):
        for i in range(3):
            with subtests.test(i=i):
&gt;               assert i==0
E               assert 2 == 0

py2/test_x.py:23: AssertionError</failure><failure message="contains 2 failed subtests">contains 2 failed subtests</failure></testcase><testcase time="0.000" /></testsuite></testsuites>