package shop.bench;

import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.*;
import shop.Tax;

@State(Scope.Thread)
public class TaxBench {
    private long code = 1;

    @Benchmark
    public long rate() { return Tax.rate(code++); }

    @State(Scope.Group)
    public static class Ledger {
        private final AtomicLong sum = new AtomicLong();

        @Benchmark @Group("shared")
        public long write() { return sum.incrementAndGet(); }

        @Benchmark @Group("shared")
        public long read() { return sum.get(); }
    }
}
