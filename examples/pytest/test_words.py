import pytest
from words import count_words


@pytest.mark.parametrize("size", [100, 10_000])
def test_count_words(benchmark, size):
    text = " ".join(f"word{i * i % 997}" for i in range(size))
    assert benchmark(count_words, text) == min(size, 499)
