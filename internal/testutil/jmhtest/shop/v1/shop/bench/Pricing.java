package shop.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
import shop.Discount;

@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public abstract class Pricing {
    protected Discount discount;

    @Benchmark
    public long total(Basket basket) { return basket.cart.total(discount); }
}
