import pytest
from work import MORE, WORKLOADS


@pytest.mark.parametrize("index", range(12), ids=lambda i: f"{i}_{WORKLOADS[i].__name__}")
def test_work(benchmark, index):
    work, more, due = WORKLOADS[index], MORE[index], 0

    # 5% more work is 105 calls for each 100 iterations.
    def operation():
        nonlocal due
        due += 100 + more
        while due >= 100:
            due -= 100
            work()

    benchmark(operation)
