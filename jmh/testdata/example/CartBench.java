package shop;

import org.openjdk.jmh.annotations.*;

@State(Scope.Benchmark)
@Fork(1)
public class CartBench {
    @Param({"10", "100"})
    public int size;

    @Benchmark
    public long total() {
        return size;
    }
}
